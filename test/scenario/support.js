import {readFileSync} from 'node:fs';
import {stringify} from 'yaml';
import {readClusterFiles} from '../../source/files/cluster-files.ts';
import {simulateFile} from '../../source/simulator/from-objects.ts';
import {loadScenario} from '../../source/scenario/load.ts';
import {runScenario} from '../../source/scenario/runner.ts';
import {runLanguage} from '../../source/report/scenario/language.ts';
import {saved} from '../support/files.js';
import {node} from '../support/manifests.js';

export const drills = ['noexecute-taint', 'drain-under-pdb', 'priority-preemption'];

export const threeNodes = () => ['a', 'b', 'c'].map((zone) => node(`node-${zone}`, {zone}));

export const controlPlane = (name, taints = []) =>
	node(name, {labels: {'node-role.kubernetes.io/control-plane': ''}, taints});

/** A simulated cluster of these objects, on three nodes unless they include some. */
export async function simulated(objects = [], pace = 'instant') {
	const items = objects.some(({kind}) => kind === 'Node') ? objects : [...threeNodes(), ...objects];
	const file = saved(JSON.stringify({apiVersion: 'v1', kind: 'List', items}), 'cluster.json');
	return simulateFile(await readClusterFiles([file]), {pace});
}

/** A file for a list of steps, or for a scenario that needs no name. */
export const scenarioFile = (scenario, name = 'test', folder = undefined) =>
	saved(stringify({name, ...(Array.isArray(scenario) ? {steps: scenario} : scenario)}), `${name}.yaml`, folder);

/** Runs a built-in scenario, a file, or what `scenarioFile` takes. `among` are objects for `simulated`. */
export async function play(scenario, {among, cluster, ...options} = {}) {
	const loaded = await loadScenario(typeof scenario === 'string' ? scenario : scenarioFile(scenario));
	cluster ??= await simulated(among);
	return {...(await runScenario(loaded, {cluster, ...runLanguage, seed: 1, ...options})), cluster};
}

/** A built-in scenario's file with one passage changed, which must be there. */
export function tampered(name, passage, replacement) {
	const text = readFileSync(new URL(`../../scenarios/${name}.yaml`, import.meta.url), 'utf8');
	if (!text.includes(passage)) {
		throw new Error(`${name} does not say: ${passage}`);
	}

	return saved(
		text.replace(passage, () => replacement),
		`${name}.yaml`,
	);
}

/** What a run must leave as it found it. */
export const fingerprint = ({state}) => ({
	nodes: state.nodes().map(({name, labels, annotations, taints, isCordoned, ready}) => ({
		name,
		labels,
		annotations,
		taints,
		isCordoned,
		ready,
	})),
	namespaces: state.all('Namespace').map(({name}) => name),
	classes: state.all('PriorityClass').map(({name}) => name),
	replicas: state.all('Deployment').map(({key, labels, spec}) => [key, labels, spec.replicas]),
});
