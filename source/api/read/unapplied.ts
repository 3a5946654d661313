// What records leave out, and a later `kubectl apply` can run into: the parts that no applied manifest has set.
import {attempt, pick} from 'es-toolkit';
import {fieldsIn, itemsIn, type Fields} from '../../base/fields.ts';
import {intern} from '../../base/intern.ts';
import type {ApiObject, Labels} from '../objects.ts';
import type {AnyRecord} from '../records.ts';
import {lastAppliedAnnotation} from './applied.ts';
import {ifAny} from './prune.ts';

/** As JSON: a Service's address, or the names of a template's volumes and the type of each probe. */
export const unappliedAnnotation = 'kubedrill.dev/unapplied-fields';

export const probes = ['readinessProbe', 'livenessProbe', 'startupProbe'];
export const probeHandlers = ['exec', 'httpGet', 'tcpSocket', 'grpc'];

/** Whether reading has dropped anything from this template. */
export const isPruned = (template: unknown): boolean =>
	'kubedrill.dev/pruned-digest' in fieldsIn(fieldsIn(fieldsIn(template).metadata).annotations);

const templateOf = (object: unknown) => fieldsIn(fieldsIn(fieldsIn(object).spec).template);
const namesake = (list: unknown, {name}: Fields) => itemsIn(list).find((item) => item.name === name);

function probesOf(containers: unknown, applied: unknown) {
	const outlines = itemsIn(containers).flatMap((container) => {
		const stated = namesake(applied, container);
		const entries = probes.flatMap((probe) =>
			probeHandlers
				.filter((handler) => fieldsIn(container[probe])[handler] && !fieldsIn(stated?.[probe])[handler])
				.map((handler) => [probe, {[handler]: {}}] as const),
		);
		return entries.length > 0 ? [{name: container.name, ...Object.fromEntries(entries)}] : [];
	});
	return ifAny(outlines);
}

function podOutlineOf(object: ApiObject): Fields {
	const text = object.metadata.annotations?.[lastAppliedAnnotation] ?? '{}';
	const [, last] = attempt((): unknown => JSON.parse(text));
	const [live, applied] = [fieldsIn(templateOf(object).spec), fieldsIn(templateOf(last).spec)];
	const volumes = itemsIn(live.volumes).filter((volume) => !namesake(applied.volumes, volume));
	return {
		containers: probesOf(live.containers, applied.containers),
		initContainers: probesOf(live.initContainers, applied.initContainers),
		volumes: ifAny(volumes.map((volume) => pick(volume, ['name']))),
	};
}

/** Nothing for an object that was read before: it keeps the outline that it came with, or has none. */
function outlineOf(record: AnyRecord, object: ApiObject): Fields | undefined {
	if (record.kind === 'Service') {
		const address = fieldsIn(object.spec).clusterIP;
		return typeof address === 'string' && /^[\w.:]+$/.test(address) ? {address} : undefined;
	}

	const isApplicable = record.kind === 'Deployment' || record.kind === 'StatefulSet' || record.kind === 'DaemonSet';
	return isApplicable && isPruned(record.spec.template) && !isPruned(templateOf(object))
		? podOutlineOf(object)
		: undefined;
}

/** A record's annotations, with the outline if a server has stored the object. */
export function withUnapplied(record: AnyRecord, object: ApiObject): Labels {
	const outline = record.createdAt === undefined ? undefined : outlineOf(record, object);
	return outline ? intern({...record.annotations, [unappliedAnnotation]: JSON.stringify(outline)}) : record.annotations;
}

export function unappliedOf({annotations}: AnyRecord): Fields | undefined {
	const [, outline] = attempt((): unknown => JSON.parse(annotations[unappliedAnnotation] ?? ''));
	return outline ? fieldsIn(outline) : undefined;
}
