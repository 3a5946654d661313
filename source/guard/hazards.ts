import {isDeepStrictEqual} from 'node:util';
import {isKnownOperator} from '../api/owners.ts';
import type {Taint} from '../api/objects.ts';
import {hasEmptyDirectory, isActive, isDaemon, isMirror} from '../api/pods.ts';
import {readNode} from '../api/read/node.ts';
import type {Node, Pod} from '../api/records.ts';
import {toleratedSeconds} from '../api/taints.ts';
import {groupBy} from '../base/collections.ts';
import {message, type Message} from '../base/message.ts';
import type {Cause} from '../forecast/causes.ts';
import {about} from '../forecast/touched.ts';
import type {Risk} from '../forecast/types.ts';
import type {Action} from '../operations/action.ts';
import {reversalOf} from '../operations/undo.ts';
import type {ClusterState} from '../state/state.ts';
import {controllerOf} from '../state/workloads.ts';

/** No undo brings these back, whichever action causes them. */
export const graveCauses = new Set<Cause>(['control-plane', 'deleted-claims']);
const zeroCauses = new Set<Cause>(['single-replica', 'one-node', 'one-zone', 'all-replicas']);

export const blindSpot = (text: Message): Risk => ({verdict: 'unknown', cause: 'incomplete-view', ...about(''), text});

type Diagnosis = readonly [Cause, Message];

/** What a taint does to one workload's pods. The first four need no forecast, and so hold where it is unknown. */
function diagnose(state: ClusterState, pods: readonly Pod[], risks: readonly Risk[]): Diagnosis | undefined {
	const keys = pods.map(({key}) => key);
	const stranger = pods.find((pod) => pod.owner && !controllerOf(state, pod) && !isKnownOperator(pod.owner))?.owner;
	const zero = risks.find(({cause}) => zeroCauses.has(cause));
	const diagnoses: Array<Diagnosis | false | undefined> = [
		pods.some((pod) => isDaemon(pod)) && ['daemonset', message('hazard-agent', keys)],
		pods.some((pod) => !pod.owner) && ['no-controller', message('hazard-bare-pod', keys)],
		pods.some((pod) => hasEmptyDirectory(pod)) && ['local-data', message('hazard-local-data', keys)],
		stranger && ['custom-controller', message('hazard-unknown-owner', keys, stranger.kind)],
		zero && [zero.cause, message('hazard-no-ready-pod', keys)],
		risks.some(({cause}) => cause === 'broken-budget') && ['broken-budget', message('hazard-broken-budget', keys)],
	];
	return diagnoses.find(Boolean) || undefined;
}

/** The NoExecute taints that an action would put on a node. Only the journal is needed to tell, not a forecast. */
function evictingTaints(node: Node, action: Action): Taint[] {
	const added =
		action.type === 'taint' && 'add' in action.edit && action.nodes.includes(node.name) ? [action.edit.add] : [];
	const restored = (action.type === 'undo' ? reversalOf(node, action.runs) : []).flatMap(({field, value}) =>
		field.field === 'taint' && value !== undefined ? {key: field.key, effect: field.effect, value} : [],
	);
	const applied = (action.type === 'apply' ? action.objects : [])
		.filter(({kind, metadata}) => kind === 'Node' && metadata.name === node.name)
		.flatMap((object) => readNode(object).taints)
		.filter((taint) => !node.taints.some((present) => isDeepStrictEqual(present, taint)));
	return [...added, ...applied, ...restored].filter(({effect}) => effect === 'NoExecute');
}

/** A NoExecute taint cannot spare the pods that do not tolerate it, whether it is added or put back by an undo. */
function taintHazards(state: ClusterState, action: Action, risks: readonly Risk[]): Risk[] {
	const isOnNodes = action.type === 'apply' && action.objects.some(({kind}) => kind === 'Node');
	const tainted = (action.type === 'taint' || action.type === 'undo' || isOnNodes ? state.nodes() : [])
		.map((node) => ({name: node.name, taints: evictingTaints(node, action)}))
		.filter(({taints}) => taints.length > 0);
	const hit = tainted.flatMap(({name, taints}) =>
		state
			.podsOn(name)
			.filter((pod) => isActive(pod) && !isMirror(pod) && toleratedSeconds(taints, pod.spec.tolerations) < Infinity),
	);
	const harms = [...groupBy(hit, (pod) => pod.workload)].flatMap(([workload, pods]): Risk[] => {
		const own = risks.filter((risk) => risk.workload === workload);
		const [cause, text] = diagnose(state, pods, own) ?? [];
		return cause && text ? [{verdict: 'degraded', cause, ...about(workload, pods), text}] : [];
	});
	const names = tainted.map(({name}) => name);
	const unseen = (['Pod', 'PodDisruptionBudget'] as const).filter((kind) => names.length > 0 && state.gaps.has(kind));
	return [...harms, ...unseen.map((kind) => blindSpot(message('hazard-unseen', kind, names)))];
}

/** The harm in an action that a plain yes does not cover. */
export const hazardsOf = (state: ClusterState, action: Action, risks: readonly Risk[]): Risk[] => [
	...risks.filter(({cause}) => graveCauses.has(cause)),
	...taintHazards(state, action, risks),
];
