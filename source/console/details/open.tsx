import {messageOf} from '../../base/errors.ts';
import type {Resources} from '../../api/quantity.ts';
import type {Node, Pod} from '../../api/records.ts';
import {words} from '../../words/console/details.ts';
import {say} from '../../words/say.ts';
import {SmallTable} from '../components/small-table.tsx';
import type {Target} from '../shell/navigation.ts';
import type {Scene} from '../shell/scene.ts';
import type {Session} from '../shell/session.ts';
import {bad, faint} from '../text/theme.ts';
import {eventField, fieldLines, nodeFields, nodeResources, podFields, podResources, type Field} from './describe.ts';
import {DocumentView} from './view.tsx';

const targetOf = (record: Node | Pod, {state}: Scene): Target =>
	record.kind === 'Node'
		? {node: state.get('Node', record.key)}
		: {pod: state.get('Pod', record.key), workload: record.workload};

/** The record's own fields stay current. Its events and usage are asked for once. */
export async function openDetails(session: Session, opened: Node | Pod): Promise<void> {
	const cluster = session.stage.shown;
	const fetched: {events: Field; usage?: Resources} = {events: [words.events, faint(words.readingEvents)]};
	let record = opened;
	session.open(
		new DocumentView({
			name: 'details',
			title: `${opened.kind === 'Node' ? words.node : opened.kind} ${opened.key}`,
			target: (scene) => targetOf(opened, scene),
			parts(scene, width) {
				const current = scene.state.get(opened.kind, opened.key);
				record = current ?? record;
				const fields = record.kind === 'Node' ? nodeFields(record, scene, width) : podFields(record, scene);
				return [!current && bad(words.deleted), ...fieldLines([...fields, fetched.events], width)];
			},
			footer(scene) {
				const rows =
					record.kind === 'Node' ? nodeResources(record, scene, fetched.usage) : podResources(record, fetched.usage);
				return {height: rows.length + 1, content: <SmallTable rows={rows} />};
			},
		}),
	);

	const [listed, measured] = await Promise.allSettled([cluster.events(opened), cluster.usage(opened)]);
	fetched.usage = measured.status === 'fulfilled' ? measured.value : undefined;
	fetched.events =
		listed.status === 'fulfilled'
			? eventField(listed.value, cluster.now())
			: [words.events, bad(say(messageOf(listed.reason)))];
	session.frames.soon();
}
