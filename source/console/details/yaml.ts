import {stringify} from 'yaml';
import {words} from '../../words/console/details.ts';
import {openDocument} from '../components/document.tsx';
import type {Session} from '../shell/session.ts';
import {yamlLines} from '../text/draw.ts';

export async function openYaml(session: Session): Promise<void> {
	const {target, cluster} = session;
	const record = target.budget ?? target.pod ?? target.node ?? cluster.state.workload(target.workload ?? '');
	if (!record) {
		session.tell(words.onlyPods);
		return;
	}

	await session.tasks.start(words.reading(record.key), async ({signal}) => {
		const object = await session.tab.shown.fetch(record);
		signal.throwIfAborted();
		// As kubectl does, leave out the bookkeeping of who set which field.
		const shown = {...object, metadata: {...object.metadata, managedFields: undefined}};
		const lines = yamlLines(stringify(shown, {lineWidth: 0, aliasDuplicateObjects: false}));
		const title = `${record.kind} ${record.key}`;
		openDocument(session, {name: 'yaml', title, parts: () => lines, target: () => target});
	});
}
