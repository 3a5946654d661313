// What a platform does to nodes, other than draining them.
import type {Taint} from '../api/objects.ts';
import type {Node, Pod} from '../api/records.ts';
import {ApiError} from '../base/errors.ts';
import {freeNamesAfter, newNodeLike} from '../operations/new-node.ts';
import {editTaint, setCordon, setPower} from '../operations/nodes.ts';
import type {Play} from './play-state.ts';
import type {Roll} from './types.ts';

export const namesOf = (nodes: readonly Node[]): string[] => nodes.map(({name}) => name);

const softTaintOf = ({platform: {softTaint}}: Roll): Taint | undefined =>
	softTaint === undefined ? undefined : {key: softTaint, effect: 'PreferNoSchedule'};

export const hardTaintOf = ({platform: {taint}}: Roll): Taint | undefined =>
	taint === undefined ? undefined : {key: taint, effect: 'NoSchedule'};

export async function steerAway(play: Play, roll: Roll): Promise<void> {
	const taint = softTaintOf(roll);
	if (taint) {
		play.note('taint', roll, roll.nodes);
		await play.insist(async () => editTaint(play.actor, roll.nodes, {add: taint}));
	}
}

/** A platform's own taint comes with a cordon too, since a drain gives up on a node that has none. */
export async function cordon(play: Play, roll: Roll, nodes: readonly string[]): Promise<void> {
	const taint = hardTaintOf(roll);
	const open = nodes.filter((name) => !play.cluster.state.get('Node', name)?.isCordoned);
	play.note('cordon', roll, open);
	await play.insist(async () => {
		await setCordon(play.actor, open, true);
		await (taint && editTaint(play.actor, nodes, {add: taint}));
	});
}

/** Boots a node like each of these, and resolves with the new ones. */
export async function launch(play: Play, roll: Roll, models: readonly Node[]): Promise<Node[]> {
	const {cluster, actor} = play;
	if (models.length === 0) {
		return [];
	}

	play.note('launch', roll, namesOf(models));
	await play.sleep(roll.nodeTime);
	const names: string[] = [];
	for (const model of models) {
		const [name] = freeNamesAfter(cluster.state, model.name, 'new', 1) as [string];
		const taints = model.taints.filter(({key}) => key !== roll.platform.softTaint && key !== roll.platform.taint);
		const [node, ...others] = newNodeLike(play.origin, {...model, taints}, name);
		// It joins closed, so that its DaemonSets have their room before the pods that wait for it.
		for (const object of [
			{...node!, spec: {...(node!.spec as Record<string, unknown>), unschedulable: true}},
			...others,
		]) {
			await play.insist(async () => cluster.create(object));
		}

		names.push(name);
	}

	play.note('join', roll, names);
	await play.sleep(0);
	await play.insist(async () => setCordon(actor, names, false));
	return names.map((name) => cluster.state.get('Node', name)!);
}

/** Whatever an admission webhook says to this, the pods end with their machine. */
export async function kill({cluster}: Play, pods: readonly Pod[]): Promise<void> {
	for (const pod of pods) {
		await cluster.delete(pod, {gracePeriodSeconds: 0}).catch((error: unknown) => {
			if (!(error instanceof ApiError)) {
				throw error;
			}
		});
	}
}

export async function remove(play: Play, roll: Roll, nodes: readonly string[]): Promise<void> {
	const {cluster} = play;
	const {state} = cluster;
	play.note('remove', roll, nodes);
	for (const record of nodes.flatMap((name) =>
		[state.get('Node', name) ?? [], state.get('CSINode', name) ?? []].flat(),
	)) {
		await play.insist(async () => {
			// They are the platform's own.
			await (record.finalizers && cluster.patch(record, {metadata: {finalizers: []}}));
			await (state.find(record) && cluster.delete(record));
		});
	}

	await kill(
		play,
		nodes.flatMap((name) => state.podsOn(name)),
	);
}

/** A node that was cordoned before the upgrade stays so. */
export async function reboot(play: Play, roll: Roll, nodes: readonly string[]): Promise<void> {
	const {actor, origin} = play;
	play.note('reboot', roll, nodes);
	await setPower(actor, nodes, false);
	await play.sleep(roll.nodeTime);
	await setPower(actor, nodes, true);
	const closed = nodes.filter((name) => !origin.get('Node', name)?.isCordoned);
	play.note('uncordon', roll, closed);
	await play.insist(async () => {
		for (const taint of [softTaintOf(roll), hardTaintOf(roll)]) {
			await (taint && editTaint(actor, nodes, {remove: taint}));
		}

		await setCordon(actor, closed, false);
	});
}
