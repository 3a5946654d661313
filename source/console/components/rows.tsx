import {Box, Transform} from 'ink';
import {memo} from 'react';
import {textOf, truncated, type Line} from '../text/line.ts';
import {paint} from './paint.ts';

/** Ink measures the plain text, which is cheap, and the colours go on as it is written. */
const Row = memo(({plain, painted}: {readonly plain: string; readonly painted: string}) => (
	<Transform transform={() => painted}>{plain}</Transform>
));

/** Lines one under another, each cut to the width. */
export function Rows({lines, width}: {readonly lines: readonly Line[]; readonly width: number}) {
	return (
		<Box flexDirection="column" flexShrink={0} width={width}>
			{[...lines.entries()].map(([place, spans]) => {
				const shown = truncated(spans, width);
				return <Row key={place} plain={textOf(shown) || ' '} painted={paint(shown) || ' '} />;
			})}
		</Box>
	);
}
