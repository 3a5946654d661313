// A scenario's pod specs, and what a run changes in them to make them safe on any cluster.
import type {ApiMetadata, ApiObject, Container, Labels, PodSpec} from '../../api/objects.ts';
import {isWorkloadKind} from '../../api/kinds.ts';
import {hostnameLabel} from '../../api/nodes.ts';
import {defaultImage} from '../variables.ts';

type Secured = {readonly securityContext?: Readonly<Record<string, unknown>>};
type WrittenContainer = Container & Secured;

/** A pod spec as a manifest has it: unpruned, and without the server's defaults. */
export type WrittenSpec = Omit<Partial<PodSpec>, 'containers' | 'initContainers'> &
	Secured &
	Partial<Record<'containers' | 'initContainers', readonly WrittenContainer[]>>;

type Templated = {readonly template?: {readonly metadata?: ApiMetadata; readonly spec?: WrittenSpec}};

/** Undefined for an object that makes no pods. */
export function podSpecOf(object: ApiObject): WrittenSpec | undefined {
	const spec = object.spec as (WrittenSpec & Templated) | undefined;
	if (object.kind === 'Pod') {
		return spec;
	}

	return isWorkloadKind(object.kind) ? spec?.template?.spec : undefined;
}

/** The object, making pods of this spec that have these labels too. */
export function withPods(object: ApiObject, spec: WrittenSpec, labels: Labels): ApiObject {
	const labelled = (metadata?: ApiMetadata) => ({...metadata, labels: {...metadata?.labels, ...labels}});
	const outer = object.spec as Templated;
	return object.kind === 'Pod'
		? {...object, metadata: labelled(object.metadata), spec}
		: {...object, spec: {...outer, template: {metadata: labelled(outer.template?.metadata), spec}}};
}

const mapContainers = (spec: WrittenSpec, change: (container: WrittenContainer) => WrittenContainer): WrittenSpec => ({
	...spec,
	containers: spec.containers?.map((container) => change(container)),
	...(spec.initContainers && {initContainers: spec.initContainers.map((container) => change(container))}),
});

export const withImage = (spec: WrittenSpec, image: string): WrittenSpec =>
	mapContainers(spec, ({name, ...rest}) => ({name, image, ...rest}));

export const isIdle = ({containers = [], initContainers = []}: WrittenSpec): boolean =>
	[...containers, ...initContainers].every(({image}) => image === defaultImage);

/** Adds what the `restricted` Pod Security level asks for, wherever the manifest is silent. */
export const restricted = (spec: WrittenSpec): WrittenSpec => ({
	...mapContainers(spec, (container) => ({
		...container,
		securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: ['ALL']}, ...container.securityContext},
	})),
	securityContext: {
		runAsNonRoot: true,
		// The default image names a user of its own, and some clusters assign one.
		...(!isIdle(spec) && {runAsUser: 65_535}),
		seccompProfile: {type: 'RuntimeDefault'},
		...spec.securityContext,
	},
});

/** Terms are alternatives, so each one gets the requirement. An empty term matches nothing, and stays so. */
export function confined(spec: WrittenSpec, hostnames: readonly string[]): WrittenSpec {
	const requirement = {key: hostnameLabel, operator: 'In', values: hostnames};
	const {nodeAffinity} = spec.affinity ?? {};
	const nodeSelectorTerms = nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms?.map(
		(term) =>
			(term.matchExpressions?.length ?? 0) + (term.matchFields?.length ?? 0) > 0
				? {...term, matchExpressions: [...(term.matchExpressions ?? []), requirement]}
				: term,
	) ?? [{matchExpressions: [requirement]}];
	return {
		...spec,
		affinity: {
			...spec.affinity,
			nodeAffinity: {...nodeAffinity, requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms}},
		},
	};
}
