import {readFile} from 'node:fs/promises';
import {loadAll} from 'js-yaml';
import type {ApiObject} from '../api/objects.ts';
import {ClusterState} from '../state/state.ts';
import {packageRoot} from '../package-root.ts';
import type {Identity} from '../cluster/cluster.ts';
import type {Pace} from './clock.ts';
import {populate} from './from-objects.ts';
import {defaultSettings} from './settings.ts';
import {World} from './world.ts';
import {SimulatedCluster} from './index.ts';

const age = 3 * 24 * 3_600_000;

const identity: Identity = {
	mode: 'simulated',
	name: 'demo',
	origin: 'built in',
	version: 'v1.34.3',
	namespace: 'default',
	isReadonly: false,
};

/** The built-in cluster, which has been running for a few days. */
export async function openDemo({pace}: {pace: Pace}): Promise<SimulatedCluster> {
	const text = await readFile(new URL('scenarios/clusters/demo.yaml', packageRoot), 'utf8');
	const now = Date.now();
	const options = {settings: defaultSettings, seed: 0, version: identity.version, isPartial: false};
	const world = new World(new ClusterState(), now - age, options);
	populate(world, loadAll(text) as ApiObject[]);
	return new SimulatedCluster(world, {identity, now, pace});
}
