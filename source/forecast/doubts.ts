import type {ApiObject} from '../api/objects.ts';
import {unique} from '../base/collections.ts';
import {message} from '../base/message.ts';
import {knownKind, type Kind} from '../api/kinds.ts';
import {claimsOf, isHealthy, isMirror} from '../api/pods.ts';
import type {Pod} from '../api/records.ts';
import {controllerOf} from '../state/workloads.ts';
import {unknownsOf} from '../placement/index.ts';
import type {Cause} from './causes.ts';
import type {PodOutcome} from './fates.ts';
import type {Rehearsal} from './rehearse.ts';
import {about, podsIn, type Touched} from './touched.ts';
import type {Risk} from './types.ts';

export const doubt = (cause: Cause, text: string, concern = about('')): Risk => ({
	verdict: 'unknown',
	cause,
	...concern,
	text,
});

const volumeKinds = new Set<Kind>(['PersistentVolumeClaim', 'PersistentVolume', 'CSINode']);

function isNeeded(kind: Kind, pods: readonly Pod[]): boolean {
	if (kind === 'Pod' || kind === 'Node') {
		return true;
	}

	// Services only steer the scores.
	return volumeKinds.has(kind) ? pods.some((pod) => claimsOf(pod).length > 0) : kind !== 'Service' && pods.length > 0;
}

/** Kubernetes' other kinds start no pods. What an operator makes of its own is anyone's guess. */
const mayStartPods = ({apiVersion, kind}: ApiObject) =>
	['CronJob', 'HorizontalPodAutoscaler'].includes(kind) ||
	(apiVersion.includes('.') && !apiVersion.includes('.k8s.io/'));

/** What makes the whole rehearsal uncertain. */
export function generalDoubts({base, actions, isCapped}: Rehearsal, endings: readonly PodOutcome[]): Risk[] {
	const pods = podsIn(endings.filter(({fate}) => fate !== 'stays'));
	const gaps = [...base.present.gaps].filter(([kind]) => isNeeded(kind, pods));
	const applied = actions.flatMap((action) => (action.type === 'apply' ? action.objects : []));
	const opaque = unique(applied.filter((object) => mayStartPods(object)).map(({kind}) => kind));
	return [
		...opaque.map((kind) => doubt('unmodelled', `Any pods that a ${kind} starts or stops are not modelled.`)),
		...base.flaws.map((flaw) => doubt('incomplete-view', flaw)),
		...gaps.map(([kind, reason]) => doubt('incomplete-view', `Not every ${kind} could be read: ${reason}`)),
		...(isCapped ? [doubt('unmodelled', message('never-rests'))] : []),
	];
}

/** What the model cannot know about how a workload's pods are replaced. */
export function replacementDoubts(
	{workload, endings}: Touched,
	{base, cluster}: Rehearsal,
	isAccepted: (risk: Risk) => boolean,
): Risk[] {
	const disturbed = endings.filter(({fate}) => fate !== 'stays');
	const concern = about(workload, podsIn(disturbed));
	const orphan = podsIn(disturbed).find(
		(pod) => pod.owner && !isMirror(pod) && !controllerOf(base.settled.state, pod) && !controllerOf(cluster.state, pod),
	);
	const owner = orphan?.owner && `${orphan.owner.kind} ${orphan.namespace}/${orphan.owner.name}`;
	const doubts = orphan?.owner
		? knownKind(orphan.owner)
			? [doubt('incomplete-view', `${owner} is missing, so whether it replaces its pods is unknown.`, concern)]
			: [doubt('custom-controller', `What ${owner} does when it loses a pod is not modelled.`, concern)]
		: [];
	if (doubts.some((each) => !isAccepted(each))) {
		return doubts;
	}

	const placed = disturbed.filter(({fate}) => fate !== 'blocked').map(({pod, successor}) => successor ?? pod);
	const texts = unique(placed.flatMap((pod) => unknownsOf(cluster.state, pod)));
	return [...doubts, ...texts.map((text) => doubt('unmodelled', `${text}.`, concern))];
}

/**
Whether a workload stays up only if other pods are ready in time.

The model gives pods one pace, and lets those that are starting finish first. Real ones may take any time, and only a
budget makes an eviction wait for them.
*/
export function raceDoubts({workload, endings, minReady}: Touched, {base}: Rehearsal): Risk[] {
	const leaving = endings.filter(({move}) => move);
	const [first] = leaving;
	if (!first || minReady === 0) {
		return [];
	}

	const {present, settled} = base;
	const left = new Set(leaving.map(({pod}) => pod.uid));
	const isSure = (pod: Pod) => isHealthy(pod) && !left.has(pod.uid) && settled.state.get('Pod', pod.key)?.isReady;
	const [budget] = settled.state.budgetsCovering(first.pod);
	const needed = budget?.status.desiredHealthy ?? 0;
	if (needed > 0 && leaving.every(({move}) => move?.cause === 'eviction')) {
		return [];
	}

	const concern = about(workload, podsIn(leaving), budget ? [budget.key] : []);
	if (!present.podsOf(workload).some((pod) => isSure(pod))) {
		return [doubt('chance', `${workload} drops to zero ready pods unless others become ready first.`, concern)];
	}

	const isShort = budget && present.podsMatching(budget.namespace, budget.spec.selector).filter(isSure).length < needed;
	return isShort ? [doubt('chance', `Budget ${budget.key} is broken unless others become ready first.`, concern)] : [];
}

/** What else the simulator met, leaving out what is said already, or was so before and concerns nothing touched. */
export function otherDoubts({base, cluster}: Rehearsal, touched: readonly Touched[], known: readonly Risk[]): Risk[] {
	if (cluster.unknown.length === 0) {
		return [];
	}

	const said = [...base.present.gaps.values(), ...known.map(({text}) => text.slice(0, -1))];
	return cluster.unknown.flatMap((text) => {
		const words = new Set(text.split(/[\s:,]+/));
		const {workload = ''} =
			touched.find((each) => words.has(each.workload) || each.endings.some(({pod}) => words.has(pod.key))) ?? {};
		const isOld = workload
			? known.some((risk) => risk.workload === workload && risk.cause !== 'chance')
			: base.settled.unknown.includes(text);
		return isOld || (known.length > 0 && said.some((part) => text.includes(part)))
			? []
			: doubt('unmodelled', `${text}.`, about(workload));
	});
}
