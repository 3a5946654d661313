import {budget, deployment, pod} from '../../support/manifests.js';
import {createAll, eventually, follow, latest, named, pendingOf, readyOf, running} from '../../support/simulated.js';
import {failsWith} from './interface.js';

const statusOf = (cluster, name) => cluster.state.get('PodDisruptionBudget', `default/${name}`).status;
const counted = (cluster, name, healthy) =>
	eventually(cluster, () => statusOf(cluster, name).currentHealthy === healthy);

export const evictionCases = {
	async 'a budget lets one pod go, refuses the next, and opens when the replacement is ready'(t, cluster) {
		const annotations = {'kubelet.test/start-delay': '1500'};
		await createAll(cluster, deployment('web', {replicas: 3, annotations}), budget('web', {maxUnavailable: 1}));
		const [first, second] = await running(cluster, 'web', 3);
		await counted(cluster, 'web', 3);
		t.like(statusOf(cluster, 'web'), {expectedPods: 3, desiredHealthy: 2, disruptionsAllowed: 1});

		const changes = follow(cluster);
		await cluster.evict(first);
		const terminating = changes.find(({after}) => after?.uid === first.uid && after.deletesAt).after;
		t.deepEqual(terminating.disruption, {reason: 'EvictionByEvictionAPI', message: 'Eviction API: evicting'});

		await counted(cluster, 'web', 2);
		const {details} = await failsWith(t, cluster.evict(second), 429, /would violate the pod's disruption budget/);
		t.like(details.causes, [
			{reason: 'DisruptionBudget', message: 'The disruption budget web needs 2 healthy pods and has 2 currently'},
		]);

		await eventually(cluster, () => statusOf(cluster, 'web').disruptionsAllowed === 1);
		await cluster.evict(second);
		await eventually(cluster, () => !latest(cluster, first));
		await failsWith(t, cluster.evict(first), 404);
	},

	async 'two budgets on one pod are an error, and a Pending pod needs neither'(t, cluster) {
		const budgets = ['one', 'two'].map((name) => budget(name, {app: 'web', minAvailable: 0}));
		await createAll(cluster, ...budgets, pod('web'), pod('huge', {labels: {app: 'web'}, cpu: 99}));
		const [[web], [huge]] = await eventually(cluster, () => {
			const both = [readyOf(cluster, 'web'), pendingOf(cluster, 'web')];
			return both.flat().length === 2 && both;
		});
		await failsWith(t, cluster.evict(web), 500, /more than one PodDisruptionBudget/);
		await cluster.evict(huge);
		await eventually(cluster, () => !latest(cluster, huge));
	},

	async 'a budget follows its own spec and the scale of its workload'(t, cluster) {
		await createAll(cluster, deployment('web', {replicas: 3}), budget('web', {minAvailable: '50%'}));
		await counted(cluster, 'web', 3);
		t.like(statusOf(cluster, 'web'), {desiredHealthy: 2, disruptionsAllowed: 1});
		await cluster.patch(named('Deployment', 'web'), {spec: {replicas: 5}});
		await counted(cluster, 'web', 5);
		t.like(statusOf(cluster, 'web'), {desiredHealthy: 3, disruptionsAllowed: 2});
		await cluster.patch(named('PodDisruptionBudget', 'web'), {spec: {minAvailable: null, maxUnavailable: 0}});
		await eventually(cluster, () => statusOf(cluster, 'web').observedGeneration === 2);
		t.like(statusOf(cluster, 'web'), {desiredHealthy: 5, disruptionsAllowed: 0});
	},

	async 'an outdated UID is a conflict, and still spends the budget'(t, cluster) {
		await createAll(cluster, deployment('web', {replicas: 2}), budget('web', {maxUnavailable: 1}));
		const [first, second] = await running(cluster, 'web', 2);
		await counted(cluster, 'web', 2);
		await failsWith(t, cluster.evict({...first, uid: second.uid}), 409);
		await failsWith(t, cluster.evict(second), 429);
	},
};
