import {readFile} from 'node:fs/promises';
import {loadAll} from 'js-yaml';
import type {ApiObject} from '../api/objects.ts';
import {packageRoot} from '../package-root.ts';
import {ClusterState} from '../state/state.ts';
import type {Pace} from './clock.ts';
import {populate, standalone} from './from-objects.ts';
import {SimulatedCluster, worldFor} from './index.ts';

const age = 3 * 24 * 3_600_000;
const identity = {...standalone, name: 'demo', origin: 'built in', version: 'v1.34.3'};

/** The built-in cluster, which has been running for a few days. */
export async function openDemo({pace}: {pace: Pace}): Promise<SimulatedCluster> {
	const text = await readFile(new URL('scenarios/clusters/demo.yaml', packageRoot), 'utf8');
	const now = Date.now();
	const world = worldFor(new ClusterState(), {identity, now: now - age, pace});
	populate(world, loadAll(text) as ApiObject[]);
	return new SimulatedCluster(world, {identity, now, pace});
}
