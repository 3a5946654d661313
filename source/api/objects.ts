// The parts of Kubernetes' API objects that bear on placement, in the API's own shape.

export type Labels = Readonly<Record<string, string>>;
export type Quantities = Readonly<Record<string, string>>;
export type CountOrPercent = number | string;

export type ApiMetadata = {
	readonly name?: string;
	readonly generateName?: string;
	readonly namespace?: string;
	readonly uid?: string;
	readonly resourceVersion?: string;
	readonly generation?: number;
	readonly creationTimestamp?: string;
	readonly deletionTimestamp?: string;
	readonly finalizers?: readonly string[];
	readonly labels?: Labels;
	readonly annotations?: Labels;
	readonly ownerReferences?: ReadonlyArray<Owner & {readonly controller?: boolean}>;
	readonly managedFields?: ReadonlyArray<{readonly manager?: string; readonly fieldsV1?: unknown}>;
};

/** An object as the API server or a manifest gives it. */
export type ApiObject = {
	readonly [field: string]: unknown;
	readonly apiVersion: string;
	readonly kind: string;
	readonly metadata: ApiMetadata;
};

export type Owner = {readonly apiVersion: string; readonly kind: string; readonly name: string; readonly uid: string};

export type Condition = {
	readonly type: string;
	readonly status: string;
	readonly reason?: string;
	readonly message?: string;
	readonly lastTransitionTime?: string;
};

export type Requirement = {readonly key: string; readonly operator: string; readonly values?: readonly string[]};
export type Selector = {readonly matchLabels?: Labels; readonly matchExpressions?: readonly Requirement[]};

export type NodeSelectorTerm = {
	readonly matchExpressions?: readonly Requirement[];
	readonly matchFields?: readonly Requirement[];
};
export type NodeSelector = {readonly nodeSelectorTerms?: readonly NodeSelectorTerm[]};

export type TaintEffect = 'NoSchedule' | 'PreferNoSchedule' | 'NoExecute';
export type Taint = {
	readonly key: string;
	readonly value?: string;
	readonly effect: TaintEffect;
	readonly timeAdded?: string;
};

export type Toleration = {
	readonly key?: string;
	readonly operator?: string;
	readonly value?: string;
	readonly effect?: string;
	readonly tolerationSeconds?: number;
};

export type AffinityTerm = {
	readonly labelSelector?: Selector;
	readonly topologyKey: string;
	readonly namespaces?: readonly string[];
	readonly namespaceSelector?: Selector;
	readonly matchLabelKeys?: readonly string[];
	readonly mismatchLabelKeys?: readonly string[];
};

export type PodAffinity = {
	readonly requiredDuringSchedulingIgnoredDuringExecution?: readonly AffinityTerm[];
	readonly preferredDuringSchedulingIgnoredDuringExecution?: ReadonlyArray<{
		readonly weight: number;
		readonly podAffinityTerm: AffinityTerm;
	}>;
};

export type NodeAffinity = {
	readonly requiredDuringSchedulingIgnoredDuringExecution?: NodeSelector;
	readonly preferredDuringSchedulingIgnoredDuringExecution?: ReadonlyArray<{
		readonly weight: number;
		readonly preference: NodeSelectorTerm;
	}>;
};

export type SpreadConstraint = {
	readonly maxSkew: number;
	readonly topologyKey: string;
	readonly whenUnsatisfiable: string;
	readonly labelSelector?: Selector;
	readonly minDomains?: number;
	readonly nodeAffinityPolicy?: string;
	readonly nodeTaintsPolicy?: string;
	readonly matchLabelKeys?: readonly string[];
};

export type ResourceNeeds = {readonly requests?: Quantities; readonly limits?: Quantities};
export type Port = {readonly hostPort?: number; readonly hostIP?: string; readonly protocol?: string};

export type Container = {
	readonly name: string;
	readonly image?: string;
	readonly restartPolicy?: string;
	readonly resources?: ResourceNeeds;
	/** Only those that take a port on the node. */
	readonly ports?: readonly Port[];
};

/** Only volumes that hold data or tie a pod to a node are kept. */
export type Volume = {
	readonly name: string;
	readonly persistentVolumeClaim?: {readonly claimName: string};
	readonly emptyDir?: {readonly medium?: string};
	readonly ephemeral?: Readonly<Record<string, never>>;
	readonly hostPath?: Readonly<Record<string, never>>;
	readonly gcePersistentDisk?: {readonly pdName: string; readonly readOnly?: boolean};
	readonly awsElasticBlockStore?: {readonly volumeID: string};
	readonly iscsi?: {readonly iqn: string; readonly readOnly?: boolean};
	readonly rbd?: {readonly image: string; readonly pool?: string; readonly readOnly?: boolean};
};

export type PodSpec = {
	readonly containers: readonly Container[];
	readonly initContainers?: readonly Container[];
	readonly resources?: ResourceNeeds;
	readonly overhead?: Quantities;
	readonly runtimeClassName?: string;
	/** Only in a template: a pod's own is `Pod.node`, so that replicas share one spec. */
	readonly nodeName?: string;
	readonly nodeSelector?: Labels;
	readonly affinity?: {
		readonly nodeAffinity?: NodeAffinity;
		readonly podAffinity?: PodAffinity;
		readonly podAntiAffinity?: PodAffinity;
	};
	readonly topologySpreadConstraints?: readonly SpreadConstraint[];
	readonly tolerations?: readonly Toleration[];
	readonly volumes?: readonly Volume[];
	readonly hostNetwork?: boolean;
	readonly priority?: number;
	readonly priorityClassName?: string;
	readonly preemptionPolicy?: string;
	readonly schedulingGates?: ReadonlyArray<{readonly name: string}>;
	readonly resourceClaims?: ReadonlyArray<{readonly name: string}>;
	readonly schedulerName: string;
	readonly restartPolicy: string;
	readonly terminationGracePeriodSeconds: number;
};

/** Interned. An annotation holds a digest of the pruned fields, so equal JSON means that no rollout is due. */
export type PodTemplate = {
	readonly metadata: {readonly labels: Labels; readonly annotations: Labels};
	readonly spec: PodSpec;
};
