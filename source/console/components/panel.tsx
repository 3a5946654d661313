import {Box} from 'ink';
import type {ReactNode} from 'react';
import {line, lineWidth, styled, truncated, type Colour, type Line, type Size} from '../text/line.ts';
import {borderColour} from '../text/theme.ts';
import {inkColour, Rows} from './rows.tsx';

export type PanelProperties = Size & {
	readonly title: Line;
	/** At the right of the title, if there is room. */
	readonly note?: Line;
	readonly colour?: Colour;
	/** The lines start at the border, with a column of their own for the cursor. */
	readonly isFlush?: boolean;
	readonly lines: readonly Line[];
};

/** The room for text inside a panel of this size. */
export const inside = ({width, height}: Size): Size => ({
	width: Math.max(1, width - 4),
	height: Math.max(1, height - 2),
});

function topBorder({title, note = [], width, colour = borderColour}: PanelProperties): Line {
	const start = line(' ', truncated(title, width - 4), ' ');
	const room = width - 2 - lineWidth(start);
	const end = line(lineWidth(note) > 0 && lineWidth(note) + 2 <= room && line(' ', note, ' '));
	const rule = '─'.repeat(Math.max(0, room - lineWidth(end)));
	return line(styled('╭', {colour}), start, styled(rule, {colour}), end, styled('╮', {colour}));
}

export function Panel(properties: PanelProperties & {readonly children?: ReactNode}) {
	const {width, height, lines, isFlush, colour = borderColour, children} = properties;
	return (
		<Box flexDirection="column" flexShrink={0} width={width} height={height}>
			<Rows lines={[topBorder(properties)]} width={width} />
			<Box
				flexDirection="column"
				height={height - 1}
				borderStyle="round"
				borderTop={false}
				borderColor={inkColour(colour)}
				paddingLeft={isFlush ? 0 : 1}
			>
				<Rows lines={lines.slice(0, Math.max(0, height - 2))} width={width - (isFlush ? 3 : 4)} />
				{children}
			</Box>
		</Box>
	);
}

/** Panels side by side. */
export function Band({panels}: {readonly panels: readonly PanelProperties[]}) {
	return (
		<Box flexShrink={0}>
			{[...panels.entries()].map(([place, panel]) => (
				<Panel key={place} {...panel} />
			))}
		</Box>
	);
}
