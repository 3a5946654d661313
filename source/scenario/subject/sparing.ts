// A drill hits its subject and nothing else, or does not run.
import {isActive, priorityOf} from '../../api/pods.ts';
import type {Pod} from '../../api/records.ts';
import {matches} from '../../api/selector.ts';
import {cordonTaint, isTolerated} from '../../api/taints.ts';
import {message, type Message} from '../../base/message.ts';
import {about} from '../../forecast/touched.ts';
import type {Forecast, Risk} from '../../forecast/types.ts';
import type {Proposal} from '../../guard/proposal.ts';
import type {Action} from '../../operations/action.ts';
import {isPrimary} from '../../simulator/controllers/operators/switchover.ts';
import {setsOf} from '../../state/operated.ts';
import type {ClusterState} from '../../state/state.ts';
import {UnsafeStepError} from '../errors.ts';
import type {RunState} from '../play/run-state.ts';
import type {Subject} from './subject.ts';

const switchesOnCordon = (pod: Pod) =>
	setsOf(pod).some(
		({rule: {switchover}}) =>
			switchover && ['at-once', 'once-all-ready'].includes(switchover.onCordon) && isPrimary(switchover, pod),
	);

function objectionTo(action: Action, subject: Subject, runState: RunState): Message | undefined {
	const {state} = runState.cluster;
	const isCordon = action.type === 'drain' || action.type === 'cordon';
	const added = action.type === 'taint' && 'add' in action.edit ? action.edit.add : undefined;
	const barrier = isCordon ? cordonTaint : added?.effect === 'NoSchedule' && added;
	const {nodeName, tolerations} = state.workload(subject.id)?.spec.template.spec ?? {};
	if (barrier && (nodeName ?? isTolerated(barrier, tolerations))) {
		return message('subject-returns', subject.id, nodeName);
	}

	const guests = (isCordon ? action.nodes : []).flatMap((node) => state.podsOn(node));
	const others = guests.filter((pod) => pod.workload !== subject.id && pod.namespace !== runState.namespace);
	const primary = runState.isLive && others.find((pod) => switchesOnCordon(pod));
	if (primary) {
		return message('subject-switchover', primary.key, primary.node);
	}

	if (action.type !== 'drain') {
		return undefined;
	}

	const {namespace, podSelector, disableEviction} = action.options;
	const alike = others.filter((pod) => pod.namespace === namespace && matches(podSelector, pod.labels));
	if (alike.length > 0) {
		return message('subject-not-alone', subject.id, about('', alike).pods);
	}

	const shut = disableEviction ? [] : subject.shutBudgets;
	return shut.length > 0 ? message('subject-shut', subject.id, shut) : undefined;
}

/** Throws if the action could not do to the subject what it is meant to, or would do it to others too. */
export function checkAim(action: Action, subject: Subject, runState: RunState): void {
	const objection = objectionTo(action, subject, runState);
	if (objection) {
		throw new UnsafeStepError(objection);
	}
}

/** Where it is not known where replacements go, neither is whom they would preempt. */
function mayPreemptUnseen({risks}: Forecast, subject: Subject, state: ClusterState): boolean {
	const isInDoubt = risks.some(
		({verdict, cause}) => verdict === 'unknown' && ['unmodelled', 'chance', 'incomplete-view'].includes(cause),
	);
	const [pod] = subject.pods;
	return (
		isInDoubt &&
		pod !== undefined &&
		pod.spec.preemptionPolicy !== 'Never' &&
		state.all('Pod').some((other) => isActive(other) && priorityOf(other) < priorityOf(pod))
	);
}

/** Throws if the forecast has a bystander leave its node or stop being ready, as when a replacement preempts it. */
export function checkSparing(forecast: Forecast, subject: Subject, {cluster, namespace}: RunState): void {
	const isOthers = ({workload}: {workload: string}) => workload !== subject.id && !workload.startsWith(`${namespace}/`);
	const hit = forecast.pods.filter((pod) => isOthers(pod) && pod.from !== undefined && pod.fate !== 'stays');
	const hurt = forecast.workloads.filter((each) => isOthers(each) && each.minReady < each.initialReady);
	const victims = hit.length > 0 ? hit.map(({pod}) => pod) : hurt.map(({workload}) => workload);
	if (victims.length > 0) {
		throw new UnsafeStepError(message('subject-not-alone', subject.id, victims));
	}

	if (mayPreemptUnseen(forecast, subject, cluster.state)) {
		throw new UnsafeStepError(message('subject-may-preempt', subject.id, forecast.unknown));
	}
}

/** Adds what a plain yes to a drill does not cover: an outage, a lost quorum, or going round a budget that forbids any disruption. */
export function withHazards(proposal: Proposal, subject: Subject): Proposal {
	const {id, frailty, shutBudgets: shut} = subject;
	const figures = proposal.forecast.workloads.find(({workload}) => workload === id);
	const hazard = (cause: Risk['cause'], text: Message): Risk[] => [{verdict: 'degraded', cause, ...about(id), text}];
	const isHit = figures !== undefined && figures.minReady < figures.initialReady;
	const hazards = [
		...(isHit && figures.minReady === 0 ? hazard('all-replicas', message('subject-outage', id, frailty)) : []),
		...proposal.forecast.risks.flatMap(({cause, text}) => (cause === 'lost-quorum' ? hazard(cause, text) : [])),
		...(isHit && shut.length > 0 ? hazard('closed-budget', message('subject-past-budget', id, shut)) : []),
	];
	return {...proposal, hazards: [...proposal.hazards, ...hazards]};
}
