// Small pools, their workloads, and platforms whose times are short enough to wait for.
import {antiAffinity, budget, daemonSet, deployment, pod, spread, zoneLabel} from '../support/manifests.js';
import {stateful} from './random-workloads.js';

export const styles = ['surge', 'in-place', 'ahead'];

/** In seconds. A drain that nothing holds ends well within the timeout, even on a busy machine. */
function randomProcedure(random, style) {
	const timeout = 24;
	const endings = [{timeout, onTimeout: 'fail'}, {timeout, onTimeout: 'fail'}, {timeout, onTimeout: 'force'}, {}];
	const proceeds = {timeout, onTimeout: 'proceed'};
	const paces = {
		surge: [
			{surge: 1, unavailable: 0},
			{surge: 1, unavailable: 0},
			{surge: 2, unavailable: 0},
			{surge: 1, unavailable: 1},
			{surge: 0, unavailable: 1},
		],
		'in-place': [1, 1, 1, 2].map((unavailable) => ({surge: 0, unavailable})),
		ahead: [1, 1, 2].map((unavailable) => ({surge: 3, unavailable})),
	};
	return {
		style,
		...random.pick(paces[style]),
		...random.pick(style === 'in-place' ? [...endings, proceeds, proceeds] : endings),
		boot: random.between(6, 9),
		pause: random.pick(style === 'ahead' ? [3, 5] : [0, 0, 2]),
		retry: random.pick([2, 2, 5]),
	};
}

/** The same procedure, as a user would describe it to `--platform`. */
export const platformFileOf = ({style, surge, unavailable, boot, pause, retry, timeout, onTimeout}) => ({
	version: 1,
	name: 'trial',
	method: style === 'in-place' ? 'in-place' : 'replace',
	maxSurge: surge,
	maxUnavailable: unavailable,
	...(style === 'ahead' && {atOnce: 'unavailable', cordon: 'all'}),
	order: 'name',
	bootTime: `${boot}s`,
	pause: `${pause}s`,
	drain: {retryEvery: `${retry}s`, ...(timeout && {timeout: `${timeout}s`, onTimeout})},
});

const guarded = (name, options) => [deployment(name, options), budget(name, {maxUnavailable: 1})];

/** Each takes a name, the options of its pods, the dice and the nodes. */
const ordinary = {
	budgeted: (name, options, random) => guarded(name, {...options, replicas: random.between(2, 4)}),
	spread: (name, options) => guarded(name, {...options, replicas: 3, ...spread(name, zoneLabel, 'ScheduleAnyway')}),
	'one-a-node': (name, options, _, nodes) => guarded(name, {...options, replicas: nodes.length, ...antiAffinity(name)}),
	'apart-unguarded': (name, options) => deployment(name, {...options, replicas: 3, ...antiAffinity(name)}),
};

const troubled = {
	'shut-budget': (name, options, random) => [
		deployment(name, {...options, replicas: 2}),
		budget(name, random.pick([{maxUnavailable: 0}, {minAvailable: 2}])),
	],
	// Two fit on a node, and a third does not.
	'full-pool': (name, options, _, nodes) => guarded(name, {...options, replicas: 2 * nodes.length, cpu: '700m'}),
	'single-replica': (name, options) => deployment(name, options),
	'bare-pod': (name, options) => pod(name, options),
	stateful: (name, options, random, nodes) => [
		stateful(random, name, {...options, replicas: 3}, nodes),
		budget(name, {maxUnavailable: 1}),
	],
};

export const workloadKinds = Object.keys({...ordinary, ...troubled});

/** The styles take turns by seed. */
export function randomPool(random, seed) {
	const zones = random.between(1, 3);
	const nodes = random.several(3, 5, (index) => ({name: `node-${index}`, zone: 'abc'[index % zones], cpu: 2}));
	const troubles = ['shut-budget', 'shut-budget', 'full-pool', 'full-pool', 'stateful', ...Object.keys(troubled)];
	const drawn = [
		...random.several(1, 2, () => random.pick(Object.keys(ordinary))),
		...(random.chance(0.75) ? [random.pick(troubles)] : []),
	];
	const workloads = drawn.map((kind, index) => {
		const annotations = {
			'kubelet.test/start-delay': String(random.pick([1000, 2000, 3000, 4000])),
			'kubelet.test/stop-delay': String(random.pick([1500, 2000, 2500])),
		};
		return (ordinary[kind] ?? troubled[kind])(
			`app-${index}`,
			{cpu: '30m', annotations, terminationGracePeriodSeconds: 3},
			random,
			nodes,
		);
	});
	const agent = random.chance(0.5) ? [daemonSet('agent', {cpu: '100m', terminationGracePeriodSeconds: 3})] : [];
	const objects = [agent, workloads].flat(Number.POSITIVE_INFINITY);
	return {nodes, objects, drawn, procedure: randomProcedure(random, styles[seed % styles.length])};
}
