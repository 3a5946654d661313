import type {Resources} from '../../api/quantity.ts';
import type {Node, Pod} from '../../api/records.ts';
import {messageOf} from '../../base/errors.ts';
import {words} from '../../words/console/details.ts';
import {say} from '../../words/say.ts';
import {openDocument} from '../components/document.tsx';
import {smallTable} from '../components/small-table.tsx';
import type {Scene} from '../shell/scene.ts';
import type {Session} from '../shell/session.ts';
import type {Part} from '../text/line.ts';
import {bad, faint} from '../text/theme.ts';
import {eventLines, fieldLines, nodeFields, nodeResources, podFields, podResources} from './describe.ts';

/** The record's own fields stay current. Its events and usage are asked for once. */
export async function openDetails(session: Session, opened: Node | Pod): Promise<void> {
	const cluster = session.tab.shown;
	let events: readonly Part[] = [faint(words.readingEvents)];
	const measured: {usage?: Resources} = {};
	let record = opened;
	const resourcesIn = (scene: Scene) =>
		record.kind === 'Node' ? nodeResources(record, scene, measured.usage) : podResources(record, measured.usage);
	openDocument(session, {
		name: 'details',
		title: `${opened.kind === 'Node' ? words.node : opened.kind} ${opened.key}`,
		target: ({state}) =>
			opened.kind === 'Node'
				? {node: state.get('Node', opened.key)}
				: {pod: state.get('Pod', opened.key), workload: opened.workload},
		parts(scene, width) {
			const current = scene.state.get(opened.kind, opened.key);
			record = current ?? record;
			const fields = record.kind === 'Node' ? nodeFields(record, scene, width) : podFields(record, scene);
			return [!current && bad(words.deleted), ...fieldLines([...fields, [words.events, ...events]], width)];
		},
		footer: (scene) => smallTable(resourcesIn(scene)),
	});

	const [listed, usage] = await Promise.allSettled([cluster.events(opened), cluster.usage(opened)]);
	measured.usage = usage.status === 'fulfilled' ? usage.value : undefined;
	events =
		listed.status === 'fulfilled' ? eventLines(listed.value, cluster.now()) : [bad(say(messageOf(listed.reason)))];
	session.frames.soon();
}
