import type {ApiObject} from '../objects.ts';

/** The field manager that set `unschedulable`, and when it last wrote. */
export const cordonManagerAnnotation = 'kubedrill.dev/cordon-manager';
export const cordonTimeAnnotation = 'kubedrill.dev/cordon-time';

/** The tool whose annotation says that it is draining the node. */
export const drainerAnnotation = 'kubedrill.dev/drainer';

const drainers = [
	['weave.works/kured-reboot-in-progress', /./, 'kured'],
	['machineconfiguration.openshift.io/desiredDrain', /^drain-/, 'machine-config-operator'],
] as const;

/** Keeps what a cordoned node's managed fields and annotations say of who cordoned it, since neither is kept whole. */
export function withCordonMarks(node: ApiObject): ApiObject {
	if (!(node.spec as {unschedulable?: boolean} | undefined)?.unschedulable) {
		return node;
	}

	const {managedFields, annotations} = node.metadata;
	const entries: typeof managedFields = Array.isArray(managedFields) ? managedFields : [];
	const {manager, time} = entries.find((entry) => JSON.stringify(entry).includes('"f:unschedulable"')) ?? {};
	const drainer = drainers.find(([key, value]) => value.test(annotations?.[key] ?? ''))?.[2];
	const marks = {
		...(typeof manager === 'string' && {[cordonManagerAnnotation]: manager, [cordonTimeAnnotation]: String(time)}),
		...(drainer && {[drainerAnnotation]: drainer}),
	};
	return {...node, metadata: {...node.metadata, annotations: {...annotations, ...marks}}};
}
