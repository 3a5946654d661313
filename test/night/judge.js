// Watches a roll through the API alone, with none of kubedrill's code.
import {isReady} from '../support/control-plane/index.js';
import {keyOf, mirror, ownerOf, workloadOf} from './mirror.js';
import {asksForReboot} from './stand-ins.js';

const isAgent = (pod) => ['DaemonSet', 'Node'].includes(ownerOf(pod)?.kind);
const isEtcd = ({metadata}) => metadata.labels?.component === 'etcd';
const covers = ({metadata, spec}, pod) =>
	metadata.namespace === pod.metadata.namespace &&
	Object.entries(spec.selector.matchLabels).every(([key, value]) => pod.metadata.labels?.[key] === value);

/** Resolves with lists that fill as the roll goes. A budget is held to what it demanded at the start. */
export async function startJudge(cluster) {
	const seen = {faults: [], atZero: new Set(), rebooted: [], stopped: []};
	const budgets = await cluster.list('PodDisruptionBudget');
	const pods = await mirror(cluster, '/api/v1/pods', (before, after) => {
		if (before && isReady(before) && !(after && isReady(after)) && after?.status.phase !== 'Succeeded') {
			judgeLoss(before);
		}
	});
	const all = (test) => [...pods.values()].filter((pod) => test(pod));
	const readyCount = (test) => all((pod) => isReady(pod) && test(pod)).length;

	function judgeLoss(lost) {
		for (const budget of budgets.filter((each) => covers(each, lost))) {
			if (readyCount((pod) => covers(budget, pod)) < budget.status.desiredHealthy) {
				seen.faults.push(`${keyOf(lost)} broke budget ${keyOf(budget)}`);
			}
		}

		if (isEtcd(lost) && readyCount(isEtcd) <= all(isEtcd).length / 2) {
			seen.faults.push(`${keyOf(lost)} took the quorum with it`);
		}

		if (ownerOf(lost)?.kind === 'Job') {
			seen.stopped.push(workloadOf(lost));
		} else if (!isAgent(lost) && readyCount((pod) => workloadOf(pod) === workloadOf(lost)) === 0) {
			seen.atZero.add(workloadOf(lost));
		}
	}

	await mirror(cluster, '/api/v1/nodes', (before, node) => {
		if (asksForReboot(before, node)) {
			const {name} = node.metadata;
			const left = all((pod) => pod.spec.nodeName === name && !isAgent(pod) && pod.status.phase !== 'Succeeded');
			seen.rebooted.push(name);
			seen.faults.push(
				...left.map((pod) => `${name} went down with ${keyOf(pod)}`),
				...(node.spec.unschedulable ? [] : [`${name} went down uncordoned`]),
			);
		}
	});
	return seen;
}
