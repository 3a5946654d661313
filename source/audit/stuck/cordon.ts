// Who took a node out of service, and when.
import {cordonManagerAnnotation, cordonTimeAnnotation, drainerAnnotation} from '../../api/read/cordon.ts';
import type {Node} from '../../api/records.ts';
import {cordonTaint} from '../../api/taints.ts';
import {KubedrillError} from '../../base/errors.ts';
import {message, type Sayable} from '../../base/message.ts';
import {fieldManager, type Cluster} from '../../cluster/cluster.ts';
import {journalOn} from '../../operations/journal-format.ts';

/** Either is undefined where nothing tells. */
export type Cordon = {readonly by: Sayable | undefined; readonly at: number | undefined};

/** Some of these drain behind their taint alone, with no cordon. */
const drainTaints = [
	[/^ToBeDeletedByClusterAutoscaler$/, 'cluster-autoscaler'],
	[/^karpenter\.sh\/disrupt(?:ed|ion)$/, 'Karpenter'],
	[/^aws-node-termination-handler\//, 'aws-node-termination-handler'],
	[/^cloud\.google\.com\/impending-node-termination$/, 'GKE'],
] as const;

const timeOf = (text: string | undefined) => Date.parse(text ?? '') || undefined;

function taintedBy({taints}: Node): Cordon | undefined {
	for (const [pattern, by] of drainTaints) {
		const taint = taints.find(({key}) => pattern.test(key));
		if (taint) {
			// The cluster autoscaler's value is the time, in seconds.
			return {by, at: /^\d{10}$/.test(taint.value ?? '') ? Number(taint.value) * 1000 : timeOf(taint.timeAdded)};
		}
	}

	return undefined;
}

export const isBeingDrained = (node: Node): boolean => node.isCordoned || taintedBy(node) !== undefined;

async function reportedAt(cluster: Cluster, node: Node): Promise<number | undefined> {
	try {
		const events = await cluster.events(node);
		return events.findLast(({reason}) => reason === 'NodeNotSchedulable')?.at;
	} catch (error) {
		// The answer does not depend on the right to read events.
		if (error instanceof KubedrillError) {
			return undefined;
		}

		throw error;
	}
}

/** Undefined if no one has. */
export async function cordonOf(cluster: Cluster, node: Node): Promise<Cordon | undefined> {
	const tool = taintedBy(node);
	if (!node.isCordoned) {
		return tool;
	}

	const {annotations, taints} = node;
	const manager = annotations[cordonManagerAnnotation];
	const own = journalOn(node).changes.findLast(({field, written}) => field === 'cordon' && written !== undefined);
	// Whoever lifts a cordon and sets it again becomes the field's manager, and leaves the journal as it was.
	if (own && (manager ?? fieldManager) === fieldManager) {
		return {by: message('cordon-by-run', own.run.owner, own.run.title, own.run.id), at: own.at};
	}

	// A manager's time is that of its last write to any of its fields.
	const at =
		timeOf(taints.find(({key}) => key === cordonTaint.key)?.timeAdded) ??
		tool?.at ??
		timeOf(annotations[cordonTimeAnnotation]) ??
		(await reportedAt(cluster, node));
	const drainer = tool?.by ?? annotations[drainerAnnotation];
	return {
		by: drainer && manager && drainer !== manager ? message('cordon-by-both', manager, drainer) : (drainer ?? manager),
		at,
	};
}
