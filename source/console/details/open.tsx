import type {ClusterEvent} from '../../cluster/cluster.ts';
import {messageOf} from '../../model/errors.ts';
import type {Resources} from '../../model/quantity.ts';
import type {Node, Pod} from '../../model/records.ts';
import {SmallTable} from '../components/small-table.tsx';
import type {Target} from '../navigation.ts';
import type {Scene} from '../scene.ts';
import type {Session} from '../session.ts';
import {bad, faint} from '../text/theme.ts';
import {yamlLines} from '../text/yaml.ts';
import {eventField, fieldLines, nodeFields, nodeResources, podFields, podResources, type Field} from './describe.ts';
import {DocumentView} from './view.tsx';

const targetOf = (record: Node | Pod, {state}: Scene): Target =>
	record.kind === 'Node'
		? {node: state.get('Node', record.key)}
		: {pod: state.get('Pod', record.key), workload: record.workload};

/** The record's own fields stay current. Its events and usage are asked for once. */
export async function openDetails(session: Session, opened: Node | Pod): Promise<void> {
	const {cluster} = session;
	let events: ClusterEvent[] | undefined;
	let usage: Resources | undefined;
	let noEvents = faint('reading…');
	let record = opened;
	session.open(
		new DocumentView({
			name: 'details',
			title: `${opened.kind} ${opened.key}`,
			target: (scene) => targetOf(opened, scene),
			parts(scene, width) {
				const current = scene.state.get(opened.kind, opened.key);
				record = current ?? record;
				const fields = record.kind === 'Node' ? nodeFields(record, scene, width) : podFields(record, scene);
				const history: Field = events ? eventField(events, scene.now) : ['Events', noEvents];
				return [!current && bad('Deleted. This is how it was last seen.'), ...fieldLines([...fields, history], width)];
			},
			footer(scene) {
				const rows = record.kind === 'Node' ? nodeResources(record, scene, usage) : podResources(record, usage);
				return {height: rows.length + 1, content: <SmallTable rows={rows} />};
			},
		}),
	);

	const [listed, measured] = await Promise.allSettled([cluster.events(opened), cluster.usage(opened)]);
	usage = measured.status === 'fulfilled' ? measured.value : undefined;
	if (listed.status === 'fulfilled') {
		events = listed.value;
	} else {
		noEvents = bad(messageOf(listed.reason));
	}

	session.frames.soon();
}

export async function openYaml(session: Session): Promise<void> {
	const {target} = session;
	const record = target.pod ?? target.node ?? session.cluster.state.workload(target.workload ?? '');
	if (!record) {
		session.tell('Only its pods are known. Enter lists them.');
		return;
	}

	await session.tasks.start(`Reading ${record.key}`, async ({signal}) => {
		const [{stringify}, object] = await Promise.all([import('yaml'), session.cluster.fetch(record)]);
		signal.throwIfAborted();
		// As kubectl does, leave out the bookkeeping of who set which field.
		const shown = {...object, metadata: {...object.metadata, managedFields: undefined}};
		const lines = yamlLines(stringify(shown, {lineWidth: 0, aliasDuplicateObjects: false}));
		session.open(
			new DocumentView({name: 'yaml', title: `${record.kind} ${record.key}`, parts: () => lines, target: () => target}),
		);
	});
}
