import type {Cluster} from '../cluster/cluster.ts';
import type {ApiObject, Selector} from '../api/objects.ts';
import type {Reference} from '../api/kinds.ts';
import type {LabelEdit} from '../api/labels.ts';
import type {Pod} from '../api/records.ts';
import type {TaintEdit} from '../api/taints.ts';
import type {Message, Sayable} from '../base/message.ts';
import type {Run} from './run.ts';

/** The flags of `kubectl drain`, and a few of kubedrill's own. */
export type DrainOptions = {
	readonly ignoreDaemonsets?: boolean;
	readonly deleteEmptydirData?: boolean;
	/** Nobody gave `deleteEmptydirData`: a platform goes ahead all the same, so the loss is still a risk. */
	readonly isUnasked?: boolean;
	readonly force?: boolean;
	readonly disableEviction?: boolean;
	readonly podSelector?: Selector;
	readonly gracePeriodSeconds?: number;
	/** A pod keeps its own grace period, up to this. */
	readonly mostGraceSeconds?: number;
	readonly skipWaitForDeleteSeconds?: number;
	/** Ask again only this often, in milliseconds, as other drainers do, and not as soon as a budget opens. */
	readonly pollInterval?: number;
	/** For each node, in milliseconds. Without it the drain waits for as long as it takes. */
	readonly timeout?: number;
	/** Evict from this namespace only: a scenario's drain spares bystanders. */
	readonly namespace?: string;
	/** Drain the nodes at the same time rather than in turn. */
	readonly isParallel?: boolean;
	/** The nodes go down afterwards, with the pods that a drain leaves. Only a forecast heeds it. */
	readonly isShutdown?: boolean;
	/** Start a Deployment's replacements elsewhere, and wait for them, before evicting its pods. */
	readonly surge?: boolean;
	/** A plan's `--accept`. Where that admits a workload's downtime and its extra pod has no place, it goes without one. */
	readonly accept?: readonly string[];
};

type OnNodes<Type> = {readonly type: Type; readonly nodes: readonly string[]};

/** What an `apply` has when a person gives it, rather than a scenario. */
type ByHand = {
	/** The objects that it may replace though the run did not create them, whole and as they were read. */
	readonly originals?: readonly ApiObject[];
	readonly title?: Message;
	/** The arguments of each kubectl command that does the same: none if it cannot. */
	readonly commands?: ReadonlyArray<readonly string[]>;
};

/** Something to do to a cluster, as data: the same value is forecast, confirmed, shown as kubectl and performed. */
export type Action =
	| OnNodes<'cordon'>
	| OnNodes<'uncordon'>
	| (OnNodes<'taint'> & {readonly edit: TaintEdit})
	| (OnNodes<'label'> & {readonly edit: LabelEdit})
	| (OnNodes<'drain'> & {readonly options: DrainOptions})
	/** Machines stop, or start again. Simulated clusters only. */
	| OnNodes<'outage'>
	| OnNodes<'recover'>
	/** One request to the Eviction API, for `namespace/name`. */
	| {readonly type: 'evict'; readonly pod: string}
	/** Any pod, or another object that this run created. With `isKept`, any simulated one, which undo makes again. */
	| {readonly type: 'delete'; readonly target: Reference; readonly isKept?: boolean}
	/** `workload` is an id such as `shop/Deployment/web`. */
	| {readonly type: 'scale'; readonly workload: string; readonly replicas: number}
	/** Creates objects, or replaces those that this run created. Each names its namespace. */
	| ({readonly type: 'apply'; readonly objects: readonly ApiObject[]} & ByHand)
	/** A JSON merge patch on an object that this run created. */
	| {readonly type: 'patch'; readonly target: Reference; readonly patch: Readonly<Record<string, unknown>>}
	| {readonly type: 'undo'; readonly runs: readonly string[]};

/** A function for each type of action. TypeScript cannot tell that an action fits its own entry, so a call casts it. */
export type ByType<Result, Extra = void> = {
	readonly [Type in Action['type']]: (action: Extract<Action, {type: Type}>, extra: Extra) => Result;
};

/** Why a pod is not leaving. */
export type Obstacle = {
	readonly pod: Pod;
	/**
	- `refused`: a drain filter, which a flag would waive.
	- `budget`: a budget allows no disruption for now.
	- `overlap`: several budgets cover the pod, which the Eviction API never allows.
	- `terminating`: it was evicted, and has not gone.
	- `returned`: it came to the node during the drain, or stays there because someone lifted the cordon.
	- `surge`: no extra replica is ready to take its place.
	- `failed`: any other error.
	*/
	readonly cause: 'refused' | 'budget' | 'overlap' | 'terminating' | 'returned' | 'surge' | 'failed';
	readonly reason: Sayable;
	/** The keys of the budgets involved. */
	readonly budgets?: readonly string[];
	/** The drain flag that would waive a refusal. */
	readonly flag?: string;
	/** The extra pod of a surge, if it has no place. */
	readonly unplaced?: Pod;
};

export type Progress =
	| ({readonly type: 'blocked'} & Obstacle)
	| {readonly type: 'evicted' | 'gone'; readonly pod: Pod}
	| {readonly type: 'skipped'; readonly pod: Pod; readonly reason: Sayable}
	/** One object was written, as in `node/a cordoned`; or `left` as someone else changed it. */
	| {readonly type: 'changed' | 'left'; readonly text: Sayable};

/** No obstacle means that the action completed. Only a drain or an eviction can end with any. */
export type Outcome = {readonly obstacles: readonly Obstacle[]};

/** Who acts, on what. */
export type Actor = {
	readonly cluster: Cluster;
	readonly run: Run;
	readonly signal?: AbortSignal;
	readonly report?: (progress: Progress) => void;
	/** The cluster is a throwaway copy: nothing is journalled, and anyone's objects may be replaced, patched or deleted. */
	readonly isRehearsal?: boolean;
};
