import type {ApiMetadata, ApiObject, Container, Labels, PodSpec} from '../../api/objects.ts';
import {isWorkloadKind} from '../../api/kinds.ts';

type Secured = {readonly securityContext?: Readonly<Record<string, unknown>>};
export type WrittenContainer = Container & Secured;

/** A pod spec as a manifest has it: unpruned, and without the server's defaults. */
export type WrittenSpec = Omit<Partial<PodSpec>, 'containers' | 'initContainers'> &
	Secured & {
		readonly containers?: readonly WrittenContainer[];
		readonly initContainers?: readonly WrittenContainer[];
	};

type Templated = {readonly template?: {readonly metadata?: ApiMetadata; readonly spec?: WrittenSpec}};

export const podSpecPath = ({kind}: ApiObject): string[] => (kind === 'Pod' ? ['spec'] : ['spec', 'template', 'spec']);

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
