import {filterRuns, groupBy} from '../../base/collections.ts';
import {areReplicas} from '../../api/pods.ts';
import type {Pod} from '../../api/records.ts';
import {ControllerMemory, type World} from '../world.ts';
import {isFarSighted, type Hint} from './scheduling-hints.ts';

/** By key: the pods that found no place, and are tried again only when something changes in their favour. */
const unschedulable = new ControllerMemory<Pod>();

/** The same by namespace, so that a hint reaches only those it may concern. The far-sighted share a row. */
const rows = new ControllerMemory<readonly Pod[]>();

const farRow = '*';
const rowOf = (pod: Pod) => (isFarSighted(pod.spec) ? farRow : pod.namespace);

export const hasUnschedulable = (world: World): boolean => unschedulable.in(world).size > 0;
export const isUnschedulable = (world: World, {key}: Pod): boolean => unschedulable.in(world).get(key) !== undefined;

export function clearUnschedulable(world: World, {key}: Pod): void {
	const pod = unschedulable.in(world).get(key);
	if (pod) {
		const others = rows
			.in(world)
			.get(rowOf(pod))!
			.filter((other) => other !== pod);
		unschedulable.in(world).write(key, undefined);
		rows.in(world).write(rowOf(pod), others.length > 0 ? others : undefined);
	}
}

export function markUnschedulable(world: World, pod: Pod): void {
	if (!isUnschedulable(world, pod)) {
		unschedulable.in(world).write(pod.key, pod);
		rows.in(world).write(rowOf(pod), [...(rows.in(world).get(rowOf(pod)) ?? []), pod]);
	}
}

/** An ephemeral claim is named after its pod, so one spec does not mean the same claims. */
const areAlike = (a: Pod, b: Pod) => areReplicas(a, b) && !a.spec.volumes;

export function helpedBy(world: World, hints: readonly Hint[]): Pod[] {
	const distinct = [...new Set(hints)];
	const byNamespace = groupBy(distinct, (hint) => hint.namespace);
	const general = byNamespace.get(undefined) ?? [];
	const names = general.length > 0 ? rows.in(world).keys() : new Set([...byNamespace.keys(), farRow]);
	return [...names].flatMap((name = '') => {
		const own = name === farRow ? distinct : [...general, ...(byNamespace.get(name) ?? [])];
		return filterRuns(rows.in(world).get(name) ?? [], areAlike, (pod) => own.some((hint) => hint.helps(pod)));
	});
}
