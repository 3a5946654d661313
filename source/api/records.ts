import type {
	Condition,
	CountOrPercent,
	Labels,
	NodeSelector,
	Owner,
	PodSpec,
	PodTemplate,
	Quantities,
	Selector,
	Taint,
} from './objects.ts';
import type {Kind, WorkloadKind} from './kinds.ts';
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
};

export type Node = Meta<'Node'> & {
	readonly isCordoned: boolean;
	readonly taints: readonly Taint[];
	readonly allocatable: Resources;
	/** The Ready condition: `True`, `False` or `Unknown`. */
	readonly ready: string;
	/** The other conditions that hold, such as `MemoryPressure`. */
	readonly conditions: readonly string[];
	readonly kubeletVersion: string;
	readonly bootId: string;
	/** Bytes by image name. */
	readonly images: Readonly<Record<string, number>>;
};

type Strategy = {
	readonly type?: string;
	readonly rollingUpdate?: {
		readonly maxSurge?: CountOrPercent;
		readonly maxUnavailable?: CountOrPercent;
		readonly partition?: number;
	};
};

export type WorkloadSpec = {
	readonly replicas?: number;
	readonly selector?: Selector;
	readonly template: PodTemplate;
	readonly minReadySeconds?: number;
	readonly paused?: boolean;
	readonly strategy?: Strategy;
	readonly updateStrategy?: Strategy;
	readonly podManagementPolicy?: string;
	readonly ordinals?: {readonly start?: number};
	readonly volumeClaimTemplates?: ReadonlyArray<{readonly metadata: {readonly name: string}}>;
	readonly persistentVolumeClaimRetentionPolicy?: {readonly whenScaled?: string; readonly whenDeleted?: string};
	readonly parallelism?: number;
	readonly completions?: number;
	readonly backoffLimit?: number;
	readonly suspend?: boolean;
	readonly podReplacementPolicy?: string;
	readonly podFailurePolicy?: {
		readonly rules?: ReadonlyArray<{
			readonly action: string;
			readonly onPodConditions?: ReadonlyArray<{readonly type: string}>;
		}>;
	};
};

export type WorkloadStatus = {
	readonly observedGeneration?: number;
	readonly desiredNumberScheduled?: number;
	readonly updateRevision?: string;
	readonly succeeded?: number;
	readonly failed?: number;
	readonly conditions?: readonly Condition[];
};

type Shaped<Of extends Kind, Spec, Status = Record<never, never>> = Meta<Of> & {
	readonly spec: Spec;
	readonly status: Status;
};

export type Workload<Of extends WorkloadKind = WorkloadKind> = Shaped<Of, WorkloadSpec, WorkloadStatus>;

export type BudgetStatus = {
	readonly observedGeneration?: number;
	readonly disruptionsAllowed?: number;
	readonly currentHealthy?: number;
	readonly desiredHealthy?: number;
	readonly expectedPods?: number;
	readonly disruptedPods?: Readonly<Record<string, string>>;
	readonly conditions?: readonly Condition[];
};

export type Budget = Shaped<
	'PodDisruptionBudget',
	{
		readonly selector?: Selector;
		readonly minAvailable?: CountOrPercent;
		readonly maxUnavailable?: CountOrPercent;
		readonly unhealthyPodEvictionPolicy?: string;
	},
	BudgetStatus
>;

export type PriorityClass = Meta<'PriorityClass'> & {
	readonly value: number;
	readonly globalDefault?: boolean;
	readonly preemptionPolicy?: string;
};

export type Claim = Shaped<
	'PersistentVolumeClaim',
	{readonly accessModes?: readonly string[]; readonly volumeName?: string; readonly storageClassName?: string},
	{readonly phase?: string}
>;

export type PersistentVolume = Shaped<
	'PersistentVolume',
	{readonly nodeAffinity?: {readonly required?: NodeSelector}; readonly csi?: {readonly driver: string}}
>;

export type CsiNode = Shaped<
	'CSINode',
	{readonly drivers?: ReadonlyArray<{readonly name: string; readonly allocatable?: {readonly count?: number}}>}
>;

export type LimitRangeItem = {readonly type: string} & Partial<
	Readonly<Record<'min' | 'max' | 'default' | 'defaultRequest' | 'maxLimitRequestRatio', Quantities>>
>;
export type LimitRange = Shaped<'LimitRange', {readonly limits?: readonly LimitRangeItem[]}>;

export type Quota = Shaped<
	'ResourceQuota',
	{
		readonly hard?: Quantities;
		readonly scopes?: readonly string[];
		readonly scopeSelector?: {
			readonly matchExpressions?: ReadonlyArray<{
				readonly scopeName: string;
				readonly operator: string;
				readonly values?: readonly string[];
			}>;
		};
	},
	{readonly hard?: Quantities; readonly used?: Quantities}
>;

export type Service = Shaped<'Service', {readonly selector?: Labels}>;
export type Namespace = Meta<'Namespace'>;

export type AnyRecord =
	| Node
	| Pod
	| Namespace
	| {[Of in WorkloadKind]: Workload<Of>}[WorkloadKind]
	| Budget
	| PriorityClass
	| Claim
	| PersistentVolume
	| CsiNode
	| LimitRange
	| Quota
	| Service;

export type RecordOf<Of extends Kind> = Extract<AnyRecord, {kind: Of}>;

/** One record was added (no `before`), changed, or removed (no `after`). */
export type Change = {
	readonly at: number;
	readonly before: AnyRecord | undefined;
	readonly after: AnyRecord | undefined;
};
