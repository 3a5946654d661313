import type {ValueOf} from './fields/declare.ts';
import type {Kind, kinds, WorkloadKind} from './kinds.ts';
import type {Labels, Owner, PodSpec, PodTemplate, Taint} from './objects.ts';
import type {Resources} from './quantity.ts';

/** What every record has. Times are milliseconds since the epoch. */
export type Meta<Of extends Kind = Kind> = {
	readonly kind: Of;
	readonly key: string;
	/** Empty for a cluster-wide object. */
	readonly namespace: string;
	readonly name: string;
	readonly uid: string;
	readonly resourceVersion: string;
	readonly generation: number | undefined;
	readonly createdAt: number | undefined;
	/** Set once the object is terminating: the end of its grace period. */
	readonly deletesAt: number | undefined;
	readonly finalizers: readonly string[] | undefined;
	readonly labels: Labels;
	/** Only those that kubedrill reads. */
	readonly annotations: Labels;
	/** The controller, if it has one. */
	readonly owner: Owner | undefined;
};

export type Explanation = {readonly reason: string; readonly message: string};

/** The container that is down, or else that last stopped. */
export type Fault = {
	readonly container: string;
	/** A sidecar is one too. */
	readonly isInit: boolean;
	/** It has ended, and is not yet waiting to restart. */
	readonly isStopped: boolean;
	/** These three are of its last run. */
	readonly exitCode: number | undefined;
	readonly startedAt: number | undefined;
	readonly finishedAt: number | undefined;
	/** The kubelet's word on a Secret or ConfigMap that it lacks. */
	readonly detail: string | undefined;
};

export type Pod = Meta<'Pod'> & {
	/** `shop/Deployment/web`; `shop/Pod/name` for a pod without a controller. */
	readonly workload: string;
	readonly spec: PodSpec;
	readonly node: string | undefined;
	readonly nominatedNode: string | undefined;
	readonly phase: string;
	readonly isReady: boolean;
	/** When `isReady` last changed. */
	readonly readinessChangedAt: number | undefined;
	/** When it was given its node. */
	readonly scheduledAt: number | undefined;
	readonly startedAt: number | undefined;
	/** The scheduler's word on a pod that it could not place. */
	readonly unscheduled: Explanation | undefined;
	/** The `DisruptionTarget` condition. */
	readonly disruption: Explanation | undefined;
	readonly restarts: number;
	/** Why a container is not running, such as `CrashLoopBackOff`. */
	readonly waitingReason: string | undefined;
	/** Why a container last stopped, such as `OOMKilled`. */
	readonly terminationReason: string | undefined;
	/** Unset if those two are about the first container, and say it all. */
	readonly fault: Fault | undefined;
	/** Why the kubelet rejected or ended the whole pod, such as `OutOfcpu` or `Evicted`. */
	readonly failure: Explanation | undefined;
};

export type Node = Meta<'Node'> & {
	readonly isCordoned: boolean;
	readonly taints: readonly Taint[];
	readonly allocatable: Resources;
	/** The machine's CPU and memory, where the system keeps some of them from pods. */
	readonly capacity?: Resources;
	/** The Ready condition: `True`, `False` or `Unknown`. */
	readonly ready: string;
	/** The other conditions that hold, such as `MemoryPressure`. */
	readonly conditions: readonly string[];
	readonly kubeletVersion: string;
	readonly osImage?: string;
	readonly kernelVersion?: string;
	readonly bootId: string;
	/** Bytes by image name. */
	readonly images: Readonly<Record<string, number>>;
};

export type FieldsOf<Of extends Kind> = ValueOf<(typeof kinds)[Of]['fields']>;

/** Every other kind keeps its fields in the API's shape. A `spec` or a `status` is there even if it is empty. */
type Shaped<Of extends Kind> = Meta<Of> &
	FieldsOf<Of> &
	Required<Pick<FieldsOf<Of>, keyof FieldsOf<Of> & ('spec' | 'status')>>;

/** One part of every kind of workload at once, so that a field can be read without asking which kind it is. */
type OfAnyWorkload<Part extends 'spec' | 'status'> = {
	[Of in WorkloadKind]: (part: Shaped<Of>[Part]) => void;
}[WorkloadKind] extends (part: infer All) => void
	? All
	: never;

export type WorkloadSpec = OfAnyWorkload<'spec'> & {readonly template: PodTemplate};
export type WorkloadStatus = OfAnyWorkload<'status'>;
export type Workload<Of extends WorkloadKind = WorkloadKind> = Meta<Of> & {
	readonly spec: WorkloadSpec;
	readonly status: WorkloadStatus;
};

export type Budget = Shaped<'PodDisruptionBudget'>;
export type BudgetStatus = Budget['status'];
export type PriorityClass = Shaped<'PriorityClass'>;
export type Claim = Shaped<'PersistentVolumeClaim'>;
export type PersistentVolume = Shaped<'PersistentVolume'>;
export type LimitRange = Shaped<'LimitRange'>;
export type LimitRangeItem = NonNullable<LimitRange['spec']['limits']>[number];
export type Quota = Shaped<'ResourceQuota'>;
export type Service = Shaped<'Service'>;
export type Namespace = Shaped<'Namespace'>;

export type AnyRecord =
	Node | Pod | {[Of in Kind]: Of extends WorkloadKind ? Workload<Of> : Shaped<Of>}[Exclude<Kind, 'Node' | 'Pod'>];

export type RecordOf<Of extends Kind> = Extract<AnyRecord, {kind: Of}>;

/** One record was added (no `before`), changed, or removed (no `after`). */
export type Change = {
	readonly at: number;
	readonly before: AnyRecord | undefined;
	readonly after: AnyRecord | undefined;
};
