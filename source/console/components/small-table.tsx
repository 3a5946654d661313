import {mapValues} from 'es-toolkit';
import {Text} from 'ink';
import inkTable from 'ink-table';
import type {PropsWithChildren} from 'react';
import {plainLine} from '../../base/text.ts';
import {borderColour, faintColour} from '../text/theme.ts';
import {inkColour} from './rows.tsx';

// It is CommonJS, and so the bundle hands over its whole exports object.
const {default: Table} = inkTable as unknown as {default: typeof inkTable};

export type TableRow = Readonly<Record<string, string>>;

function Heading({children}: PropsWithChildren) {
	return (
		<Text bold color={inkColour(faintColour)} wrap="truncate">
			{children}
		</Text>
	);
}

function Cell({children}: PropsWithChildren) {
	return <Text wrap="truncate">{children}</Text>;
}

/** Only the upright rules are drawn: one between every two rows would double the table's height. */
function Rule({children}: PropsWithChildren) {
	return children === '│' ? <Text color={inkColour(borderColour)}>│</Text> : undefined;
}

/** A heading and a few rows, a line each. Every cell is a component, so long lists use `ListView`. */
export function smallTable(rows: readonly TableRow[]) {
	const data = rows.map((row) => mapValues(row, (text) => plainLine(text)));
	const content = <Table data={data} header={Heading} cell={Cell} skeleton={Rule} />;
	return rows.length > 0 ? {height: rows.length + 1, content} : undefined;
}
