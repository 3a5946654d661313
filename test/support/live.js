import {Buffer} from 'node:buffer';
import {mkdirSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {stringify} from 'yaml';
import {connect} from '../../source/live/index.ts';
import {pathOf} from '../../source/live/paths.ts';
import {groupOfCustom, kinds, listedKinds} from '../../source/api/kinds.ts';
import {readAs} from '../../source/api/read/index.ts';
import {safeEnvironment, temporaryFolder} from './environment.js';
import {waitFor} from './wait-for.js';

const servedKinds = listedKinds.filter((kind) => !groupOfCustom(kind));

export const base64 = (text) => Buffer.from(text).toString('base64');

/** A new folder with these files: text as it is, and executable; anything else as YAML. */
export function folderWith(files) {
	const folder = temporaryFolder();
	for (const [name, content] of Object.entries(files)) {
		const file = path.join(folder, name);
		const isText = typeof content === 'string' || content instanceof Uint8Array;
		mkdirSync(path.dirname(file), {recursive: true});
		writeFileSync(file, isText ? content : stringify(content), {mode: 0o700});
	}

	return folder;
}

/** A kubeconfig whose one context, `lab`, has this cluster and user, in a folder with `files`. */
export function kubeconfigWith(cluster, user, files = {}) {
	const config = {
		'current-context': 'lab',
		contexts: [{name: 'lab', context: {cluster: 'c', user: 'u'}}],
		clusters: [{name: 'c', cluster}],
		users: [{name: 'u', user}],
	};
	return path.join(folderWith({...files, config}), 'config');
}

/** The live cluster, loaded, and closed when the test ends. `changes` collects what it announces. */
export async function openLive(t, {kubeconfig}, {env, ...options} = {}) {
	const live = await connect({kubeconfig, env: safeEnvironment(env), ...options});
	t.teardown(() => live.close());
	const changes = [];
	const links = [];
	live.subscribe((change) => changes.push(change));
	live.onUpdate(() => links.push(live.link));
	await live.loaded();
	return Object.assign(live, {changes, links});
}

export const linkBecomes = (live, status) =>
	waitFor(
		() => live.link.status === status && live.link,
		() => `the link to be ${status}. It is ${JSON.stringify(live.link)}`,
	);

/** Waits until the link is current and every record equals what a fresh list gives. */
export async function assertEqualsFreshList(t, live, cluster) {
	const byKey = (records) => Object.fromEntries(records.map((record) => [`${record.kind} ${record.key}`, record]));
	const versions = (records) => String(records.map(({uid, resourceVersion}) => uid + resourceVersion).toSorted());
	const [held, fresh] = await waitFor(async () => {
		const lists = await Promise.all(servedKinds.map((kind) => cluster.list(pathOf(kinds[kind]))));
		const listed = lists.flat().map((object) => readAs(object.kind, object));
		const records = servedKinds.flatMap((kind) => live.state.all(kind));
		return live.link.status === 'current' && versions(records) === versions(listed) && [records, listed];
	}, 'the state to equal a fresh list');
	t.deepEqual(byKey(held), byKey(fresh));
}
