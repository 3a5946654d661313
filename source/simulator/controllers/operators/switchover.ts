// Keeps one ready pod of a set labelled as its primary, and moves that role off a node that is being emptied.
import type {Switchover} from '../../../api/operators.ts';
import {isHealthy} from '../../../api/pods.ts';
import type {Pod} from '../../../api/records.ts';
import {labelOf} from '../../../api/selector.ts';
import {intern} from '../../../base/intern.ts';
import {fitsNodeAffinity} from '../../../placement/node-selector.ts';
import type {Task, World} from '../../world.ts';
import {isUnattended, startTimer, taskForSet} from './presence.ts';

const roleOf = ({labels}: Switchover, pod: Pod) => labels.map((key) => labelOf(pod.labels, key)).find(Boolean);

export const isPrimary = (rule: Switchover, pod: Pod): boolean => roleOf(rule, pod) === rule.primary;

const primaryOf = (rule: Switchover, pods: readonly Pod[]) =>
	pods.find((pod) => isHealthy(pod) && isPrimary(rule, pod));

function giveRole(world: World, rule: Switchover, pod: Pod, role: string): void {
	if (roleOf(rule, pod) !== role) {
		world.put(pod, {labels: intern({...pod.labels, ...Object.fromEntries(rule.labels.map((key) => [key, role]))})});
	}
}

function nextPrimary({state}: World, rule: Switchover, pods: readonly Pod[]): Pod | undefined {
	const nodeOf = (pod: Pod) => state.get('Node', pod.node ?? '');
	const isLeaving = (pod: Pod) =>
		nodeOf(pod)?.isCordoned === true || nodeOf(pod)?.taints.some(({key}) => rule.taints?.includes(key)) === true;
	const primary = primaryOf(rule, pods);
	const staying = pods.filter((pod) => isHealthy(pod) && !isLeaving(pod));
	if (!primary) {
		return staying[0] ?? pods.find((pod) => isHealthy(pod));
	}

	const isDue = {
		'at-once': () => true,
		// A replica that has no place would be waited for in vain.
		'once-all-ready': () => staying.length === pods.length - 1 || pods.some((pod) => pod.unscheduled),
		'if-node-unfit': () => !fitsNodeAffinity(primary.spec, nodeOf(primary)!),
		never: () => false,
	}[rule.onCordon];
	return isLeaving(primary) && isDue() ? staying[0] : undefined;
}

const promote = taskForSet((world, set, pods) => {
	const rule = set.rule.switchover!;
	const next = nextPrimary(world, rule, pods);
	const needsOperator = !rule.failsOverAlone || primaryOf(rule, pods) !== undefined;
	if (next && !(needsOperator && isUnattended(world, set, reviewRoles))) {
		for (const pod of pods) {
			giveRole(world, rule, pod, pod === next ? rule.primary : rule.replica);
		}
	}
});

export const reviewRoles: Task = taskForSet((world, set, pods) => {
	const rule = set.rule.switchover!;
	const primary = primaryOf(rule, pods);
	// A new pod has its predecessor's role, or none if it came from a template.
	for (const pod of primary ? pods : []) {
		if (pod !== primary && (isPrimary(rule, pod) || (isHealthy(pod) && roleOf(rule, pod) === undefined))) {
			giveRole(world, rule, pod, rule.replica);
		}
	}

	if (nextPrimary(world, rule, pods)) {
		startTimer(world, promote, set.key, rule.seconds);
	}
});
