// The course's scenarios, and how to play one and check that it left nothing behind.
import assert from 'node:assert/strict';
import {openDemo} from '../../source/simulator/demo.ts';
import {say} from '../../source/words/say.ts';
import {fingerprint, play} from '../scenario/support.js';
import {kubedrill} from './cli.js';
import {saved} from './files.js';

export const lessons = [
	'default-spread',
	'node-selector',
	'node-affinity',
	'anti-affinity',
	'dedicated-node',
	'lab-10.2',
	'drain-refusals',
	'pod-affinity',
	'zone-spread',
	'zone-outage',
	'node-failure',
	'gpu-tenant',
	'requests-and-qos',
	'oom-kill',
];

/** The other two need a machine to stop, and a container to run. */
export const realLessons = lessons.filter((name) => name !== 'node-failure' && name !== 'oom-kill');

/** Throws unless the scenario passes on this simulated cluster, the demo by default, and leaves it unchanged. */
export async function passSimulated(name, {cluster, ...options} = {}) {
	cluster ??= await openDemo({pace: 'instant'});
	const before = fingerprint(cluster);
	const report = await play(name, {cluster, ...options});
	assert.equal(report.result, 'passed', `${name} ${report.result}: ${say(report.reason ?? '')}`);
	assert.deepEqual(fingerprint(cluster), before);
	return report;
}

/** The same on a real control plane, through the built program. */
export async function passReal(name, plane) {
	const before = await plane.fingerprint();
	const {code, stdout, stderr} = await kubedrill(['run', name, '--yes'], {env: plane.env});
	assert.equal(code, 0, `${name} exited with ${code}:\n${stdout}${stderr}`);
	assert.deepEqual(await plane.fingerprint(), before);
}

/** A control plane's `flags` that enforce the `restricted` Pod Security level in every namespace. */
export function restrictedFlags() {
	const configuration = {
		apiVersion: 'pod-security.admission.config.k8s.io/v1',
		kind: 'PodSecurityConfiguration',
		defaults: {enforce: 'restricted'},
	};
	const plugins = [{name: 'PodSecurity', configuration}];
	const file = saved(
		JSON.stringify({apiVersion: 'apiserver.config.k8s.io/v1', kind: 'AdmissionConfiguration', plugins}),
	);
	return {'kube-apiserver': [`--admission-control-config-file=${file}`]};
}
