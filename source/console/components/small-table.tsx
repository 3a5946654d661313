import {Text} from 'ink';
import inkTable from 'ink-table';
import type {PropsWithChildren} from 'react';
import {plainLine} from '../../base/text.ts';
import {borderColour, faintColour} from '../text/theme.ts';
import {inkColour} from './paint.ts';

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
export function SmallTable({rows}: {readonly rows: readonly TableRow[]}) {
	const data = rows.map((row) =>
		Object.fromEntries(Object.entries(row).map(([title, text]) => [title, plainLine(text)])),
	);
	return <Table data={data} header={Heading} cell={Cell} skeleton={Rule} />;
}
