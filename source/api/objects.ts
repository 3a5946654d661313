// The parts of Kubernetes' API objects that bear on placement, in the API's own shape.

import type * as common from './fields/common.ts';
import type {ValueOf} from './fields/declare.ts';
import type * as pod from './fields/pod-spec.ts';
import type {Labels} from './read/shapes.ts';

export type {Condition} from './fields/common.ts';
export type {Quantities} from './quantity.ts';
export type {Labels} from './read/shapes.ts';
export type CountOrPercent = number | string;

export type ApiMetadata = Omit<ValueOf<typeof common.metadata>, 'ownerReferences'> & {
	readonly ownerReferences?: ReadonlyArray<Owner & {readonly controller?: boolean}>;
	readonly managedFields?: ReadonlyArray<{
		readonly manager?: string;
		readonly time?: string;
		readonly fieldsV1?: unknown;
	}>;
};

/** A checked manifest has no nulls or wrong types. To an apply they mean something, so it keeps its first form here. */
export const asWritten = Symbol('as written');

/** The manifest that an object was merged from. */
export const mergedFrom = Symbol('merged from');

/** An object as the API server or a manifest gives it. */
export type ApiObject = {
	readonly [field: string]: unknown;
	readonly [asWritten]?: unknown;
	readonly [mergedFrom]?: ApiObject;
	readonly apiVersion: string;
	readonly kind: string;
	readonly metadata: ApiMetadata;
};

export type Owner = {readonly apiVersion: string; readonly kind: string; readonly name: string; readonly uid: string};

export type Requirement = ValueOf<ReturnType<typeof common.requirement>>;
export type Selector = ValueOf<typeof common.selector>;
export type NodeSelectorTerm = ValueOf<typeof common.nodeTerm>;
export type NodeSelector = ValueOf<typeof common.nodeSelector>;

export type Taint = ValueOf<typeof common.taint>;
export type TaintEffect = Taint['effect'];
export type Toleration = ValueOf<typeof pod.toleration>;
export type AffinityTerm = ValueOf<typeof pod.affinityTerm>;
export type PodAffinity = ValueOf<typeof pod.podAffinity>;
export type NodeAffinity = ValueOf<typeof pod.nodeAffinity>;
export type SpreadConstraint = ValueOf<typeof pod.spreadConstraint>;
export type ResourceNeeds = ValueOf<typeof pod.resources>;
export type Volume = ValueOf<typeof pod.volume>;

/** Only those that take a port on the node are kept. */
export type Port = {readonly hostPort?: number; readonly hostIP?: string; readonly protocol?: string};
export type Container = Omit<ValueOf<typeof pod.container>, 'ports'> & {readonly ports?: readonly Port[]};

export type Derived = ValueOf<typeof pod.derived>;
export type ConfigReference = NonNullable<Derived['configReferences']>[number];

/** With the API server's defaults. */
export type PodSpec = Omit<ValueOf<typeof pod.podSpec>, 'containers' | 'initContainers'> &
	Derived & {
		readonly containers: readonly Container[];
		readonly initContainers?: readonly Container[];
		readonly schedulerName: string;
		readonly restartPolicy: string;
		readonly terminationGracePeriodSeconds: number;
	};

/** Interned. An annotation holds a digest of the pruned fields, so equal JSON means that no rollout is due. */
export type PodTemplate = {
	readonly metadata: {readonly labels: Labels; readonly annotations: Labels};
	readonly spec: PodSpec;
};
