// What changes to nodes and pods are worth a line in the timeline, beside the moves.
import type {Node, Pod} from '../api/records.ts';
import {cordonTaint, formatTaint} from '../api/taints.ts';
import {troubleOf, type Trouble} from '../api/trouble.ts';

type Remark = {readonly verb: string; readonly detail?: string};

export function nodeNotes(before: Node, after: Node): Remark[] {
	const taintsOf = (node: Node) =>
		node.taints.filter(({key}) => key !== cordonTaint.key).map((taint) => formatTaint(taint));
	const [old, current] = [taintsOf(before), taintsOf(after)];
	return [
		...(before.isCordoned === after.isCordoned ? [] : [{verb: after.isCordoned ? 'cordon' : 'uncordon'}]),
		...(before.ready === after.ready ? [] : [{verb: after.ready === 'True' ? 'up' : 'down'}]),
		...current.filter((taint) => !old.includes(taint)).map((detail) => ({verb: 'taint', detail})),
		...old.filter((taint) => !current.includes(taint)).map((detail) => ({verb: 'untaint', detail})),
	];
}

const verbs: Partial<Record<Trouble['kind'], string>> = {rejected: 'rejected', evicted: 'kubelet'};

const isNewlyNominated = (before: Pod | undefined, {uid, node, nominatedNode, deletesAt}: Pod) =>
	nominatedNode !== undefined &&
	!node &&
	deletesAt === undefined &&
	(before?.uid !== uid || nominatedNode !== before.nominatedNode);

export class PodNotes {
	/** By UID. A failing pod goes round the same few states for ever, and each is told once until it is ready again. */
	readonly #told = new Map<string, readonly string[]>();

	on(before: Pod | undefined, pod: Pod | undefined): (Remark & {readonly subject: string}) | undefined {
		if (before && (before.uid !== pod?.uid || pod.isReady)) {
			this.#told.delete(before.uid);
		}

		if (pod && isNewlyNominated(before, pod)) {
			return {verb: 'nominated', subject: pod.key, detail: pod.nominatedNode};
		}

		const trouble = pod && troubleOf(pod);
		if (!trouble) {
			return undefined;
		}

		const {kind, label} = trouble;
		const old = before?.uid === pod.uid ? troubleOf(before) : undefined;
		const told = this.#told.get(pod.uid) ?? (old ? [old.label] : []);
		if (told.includes(label)) {
			return undefined;
		}

		this.#told.set(pod.uid, [...told, label]);
		const detail = pod.failure?.message ? `${label}: ${pod.failure.message.trim()}` : label;
		return {verb: verbs[kind] ?? 'failing', subject: pod.key, detail};
	}
}
