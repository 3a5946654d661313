import {readFile} from 'node:fs/promises';
import {loadAll} from 'js-yaml';
import type {ApiObject} from '../api/objects.ts';
import {packageRoot} from '../package-root.ts';
import {ClusterState} from '../state/state.ts';
import type {Pace} from './clock.ts';
import {populate, standalone} from './from-objects.ts';
import {SimulatedCluster, worldFor} from './index.ts';

const age = 3 * 24 * 3_600_000;

/** The name of the cluster that `--demo=VARIANT` opens. */
export const demoName = (variant?: string): string => (variant ? `demo-${variant}` : 'demo');

const isNamespace = ({kind}: ApiObject) => kind === 'Namespace';
const unlabelled = (object: ApiObject): ApiObject => ({...object, metadata: {name: object.metadata.name}});

/** A built-in cluster, which has been running for a few days. */
export async function openDemo({pace, variant}: {pace: Pace; variant?: string}): Promise<SimulatedCluster> {
	const text = await readFile(new URL(`scenarios/clusters/${variant ?? 'demo'}.yaml`, packageRoot), 'utf8');
	const documents = loadAll(text) as Array<ApiObject & {items?: ApiObject[]}>;
	const manifests = documents.flatMap((document) => document.items ?? document);
	const identity = {...standalone, name: demoName(variant), origin: 'built in', version: 'v1.34.3'};
	const now = Date.now();
	const world = worldFor(new ClusterState(), {identity, now: now - age, pace});
	// Namespaces get their labels last, as when Pod Security is enforced on pods that already run.
	populate(
		world,
		manifests.map((each) => (isNamespace(each) ? unlabelled(each) : each)),
	);
	populate(
		world,
		manifests.filter((each) => isNamespace(each) && each.metadata.labels),
	);
	return new SimulatedCluster(world, {identity, now, pace});
}
