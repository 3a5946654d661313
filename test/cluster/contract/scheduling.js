import {antiAffinity, deployment, hostLabel, pod, priorityClass, spread} from '../../support/manifests.js';
import {
	cordon,
	createAll,
	eventually,
	follow,
	latest,
	named,
	patchNode,
	pendingOf,
	podsOf,
	readyOf,
	running,
	setTaints,
} from '../../support/simulated.js';

const onA = {nodeSelector: {[hostLabel]: 'node-a'}};
const firstPending = (cluster, app) => eventually(cluster, () => pendingOf(cluster, app)[0]);
const taintsOf = (cluster, name) => cluster.state.get('Node', name).taints.map(({key}) => key);

export const schedulingCases = {
	async 'a Pending pod says why, and is placed when a node gets its label'(t, cluster) {
		await cluster.create(pod('db', {nodeSelector: {disk: 'ssd'}}));
		const {unscheduled} = await firstPending(cluster, 'db');
		t.is(unscheduled.reason, 'Unschedulable');
		t.regex(unscheduled.message, /^0\/3 nodes are available: 3 node\(s\) didn't match Pod's node affinity\/selector\./);
		await patchNode(cluster, 'node-b', {metadata: {labels: {disk: 'ssd'}}});
		t.like(await running(cluster, 'db', 1), [{node: 'node-b', unscheduled: undefined}]);
	},

	async 'a cordon brings its taint, and lifting it frees a Pending pod'(t, cluster) {
		await cordon(cluster, 'node-a');
		await eventually(cluster, () => taintsOf(cluster, 'node-a').includes('node.kubernetes.io/unschedulable'));
		await cluster.create(pod('web', onA));
		await firstPending(cluster, 'web');
		await cordon(cluster, 'node-a', false);
		await running(cluster, 'web', 1);
		t.deepEqual(taintsOf(cluster, 'node-a'), []);
	},

	async 'a Pending pod takes the room that another leaves'(t, cluster) {
		await cluster.create(pod('first', {...onA, cpu: 3}));
		const [first] = await running(cluster, 'first', 1);
		await cluster.create(pod('second', {...onA, cpu: 3}));
		await firstPending(cluster, 'second');
		await cluster.delete(first);
		await running(cluster, 'second', 1);
		t.is(latest(cluster, first), undefined);
	},

	async 'a Pending pod follows the pod that it has an affinity for'(t, cluster) {
		const {podAntiAffinity: podAffinity} = antiAffinity('back').affinity;
		await cluster.create(pod('front', {affinity: {podAffinity}}));
		await firstPending(cluster, 'front');
		await cluster.create(pod('back', {nodeSelector: {[hostLabel]: 'node-c'}}));
		t.like(await running(cluster, 'front', 1), [{node: 'node-c'}]);
	},

	async 'a taint frees pods whose spread honours taints'(t, cluster) {
		const [rule] = spread('web').topologySpreadConstraints;
		await cluster.create(pod('filler', {...onA, cpu: 4}));
		await running(cluster, 'filler', 1);
		const topologySpreadConstraints = [{...rule, nodeTaintsPolicy: 'Honor'}];
		await cluster.create(deployment('web', {replicas: 4, cpu: 1, topologySpreadConstraints}));
		await eventually(cluster, () => pendingOf(cluster, 'web').length === 2 && readyOf(cluster, 'web').length === 2);
		await setTaints(cluster, 'node-a', 'full:NoSchedule');
		const pods = await running(cluster, 'web', 4);
		t.deepEqual(pods.map(({node}) => node).toSorted(), ['node-b', 'node-b', 'node-c', 'node-c']);
	},

	async 'a gated pod waits for its gate'(t, cluster) {
		await cluster.create(pod('web', {schedulingGates: [{name: 'example.com/gate'}]}));
		t.like(await firstPending(cluster, 'web'), {unscheduled: {reason: 'SchedulingGated'}});
		await cluster.patch(named('Pod', 'web'), {spec: {schedulingGates: null}});
		await running(cluster, 'web', 1);
	},

	async 'a higher priority is nominated, and placed once its victim has gone'(t, cluster) {
		await createAll(cluster, priorityClass('high', 100), deployment('low', {...onA, replicas: 2, cpu: 2}));
		await running(cluster, 'low', 2);
		const changes = follow(cluster);
		await cluster.create(deployment('high', {...onA, cpu: 2, priorityClassName: 'high'}));
		await running(cluster, 'high', 1);
		await firstPending(cluster, 'low');

		const victims = changes.filter(({after}) => after?.deletesAt).map(({after}) => after);
		t.is(new Set(victims.map(({uid}) => uid)).size, 1);
		t.is(victims[0].disruption.reason, 'PreemptionByScheduler');
		t.true(changes.some(({after}) => after?.nominatedNode === 'node-a' && !after.node));
	},

	async 'a NoExecute taint evicts at once, after a countdown, or never'(t, cluster) {
		const tolerating = (name, more) => pod(name, {...onA, tolerations: [{key: 'fire', effect: 'NoExecute', ...more}]});
		await createAll(cluster, pod('now', onA), tolerating('later', {tolerationSeconds: 2}), tolerating('never'));
		await Promise.all(['now', 'later', 'never'].map((app) => running(cluster, app, 1)));
		const changes = follow(cluster);
		const taintedAt = cluster.now();
		await setTaints(cluster, 'node-a', 'fire:NoExecute');
		await eventually(cluster, () => cluster.state.podsOn('node-a').length === 1);

		const [now, later] = ['now', 'later'].map((name) =>
			changes.find(({after}) => after?.name === name && after.deletesAt),
		);
		t.true(now.at < later.at && later.at >= taintedAt + 2000);
		t.is(later.after.disruption.reason, 'DeletionByTaintManager');
		t.is(podsOf(cluster, 'never').length, 1);
	},
};
