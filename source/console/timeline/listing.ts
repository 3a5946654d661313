import type {Move, Note} from '../../state/timeline.ts';
import {words} from '../../words/console/tables.ts';
import type {Listing} from '../tables/listing.ts';
import {faint} from '../text/theme.ts';
import {timeOfDay} from '../text/time.ts';
import {entriesOf, entryLine, readinessLines} from './lines.ts';

export const timelineListing: Listing<Move | Note> = {
	name: 'timeline',
	...words.timeline,
	items: (scene) => entriesOf(scene).toReversed(),
	keyOf: (entry) => entry,
	above: (scene, width) => readinessLines(scene, {width, height: 8}),
	below: (entry, scene) => ['', entryLine(entry, scene, Infinity)],
	target(entry, {state}) {
		const key = entry.type === 'move' ? (entry.replacement ?? entry.pod).key : entry.subject;
		return {pod: state.get('Pod', key), node: state.get('Node', key)};
	},
	columns: [
		[words.columns.time, (entry) => faint(timeOfDay(entry.at))],
		[words.columns.newestFirst, (entry, scene, width) => entryLine(entry, scene, Math.min(71, width - 10))],
	],
};
