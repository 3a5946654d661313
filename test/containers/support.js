/* eslint-disable ava/no-ignored-test-files -- This declares tests for the files that import it. */
import assert from 'node:assert/strict';
import test from 'ava';
import {kubedrill} from '../support/cli.js';
import {patiently, startGuests} from '../support/guests/index.js';
import {hostLabel, spread} from '../support/manifests.js';

let shared;

test.before('start the guests', async () => {
	shared = await startGuests();
});

test.after.always('stop the guests', () => shared?.stop());

async function tidy(cluster) {
	await cluster.removeAll('Deployment', 'default');
	await cluster.removeAll('PodDisruptionBudget', 'default');
	await kubedrill(['undo', '--yes'], {env: cluster.env});
	await cluster.waitForNodes();
	await cluster.waitForPods(0, {}, patiently);
}

/** A serial test with three empty nodes in service. */
export function guestTest(title, implementation) {
	test.serial(title, async (t) => {
		await tidy(shared);
		await implementation(t, shared);
	});
}

let tidied;

/** Tests that mostly wait run last and together. Each keeps to one node. */
export function parallelTest(title, implementation) {
	test(title, async (t) => {
		tidied ??= tidy(shared);
		await tidied;
		await implementation(t, shared);
	});
}

/** Pod options that tie pods to a node. */
export const on = (node) => ({nodeSelector: {[hostLabel]: node}});

/** Pod options that send pods to a node for as long as it takes them. */
export function preferably(node) {
	const preference = {matchExpressions: [{key: hostLabel, operator: 'In', values: [node]}]};
	return {
		affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, preference}]}},
		// Having one turns off the default spread, which could outweigh the preference.
		...spread('nothing', hostLabel, 'ScheduleAnyway'),
	};
}

/** Resolves to the pods of a Deployment, once they are ready. */
export async function start(cluster, deployment) {
	await cluster.apply(deployment);
	return cluster.waitForPods(deployment.spec.replicas, {labelSelector: `app=${deployment.metadata.name}`}, patiently);
}

/** Resolves to what a command prints as JSON, with its exit `code` and its progress as `log`. */
export async function json(cluster, ...arguments_) {
	const {code, stdout, stderr} = await kubedrill([...arguments_, '-o', 'json'], {env: cluster.env});
	assert.ok(stdout, stderr);
	return {...JSON.parse(stdout), code, log: stderr};
}
