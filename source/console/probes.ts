import type {Cluster} from '../cluster/cluster.ts';
import {Guard} from '../guard/guard.ts';
import type {Action} from '../operations/action.ts';
import {Probes} from '../probes/probes.ts';
import type {Probing} from '../probes/target.ts';

/** Whatever may mend a service must stay possible while it is down. */
const isDisruptive = (action: Action) =>
	action.type === 'taint'
		? 'add' in action.edit && action.edit.add.effect === 'NoExecute'
		: ['drain', 'evict', 'delete', 'outage'].includes(action.type);

/** What stops an action from disrupting any further, worked out before it begins. Evicted pods do not come back. */
function reversalOf({state}: Cluster, action: Action): Action | undefined {
	if (action.type === 'taint' && 'add' in action.edit) {
		const {key, effect} = action.edit.add;
		return {...action, edit: {remove: {key, effect}}};
	}

	const nodes = action.type === 'drain' ? action.nodes.filter((name) => !state.get('Node', name)?.isCordoned) : [];
	return nodes.length > 0 ? {type: 'uncordon', nodes} : undefined;
}

/**
Does an action's work, and its wait for the pods, under the console's probes. One that fails already refuses it. Past
`--max-downtime`, the brake ends the work, the action's cordons or taint are lifted, and this throws why.
*/
export async function underProbes(
	{actor}: Guard,
	action: Action,
	probing: Probing | undefined,
	work: (brake: AbortSignal) => Promise<void>,
): Promise<void> {
	const probes = new Probes(actor.cluster, isDisruptive(action) ? probing : undefined);
	await probes.start(actor.signal);
	const reversal = reversalOf(actor.cluster, action);
	try {
		await work(probes.signal);
		await probes.awaitRecovery(actor.signal);
		probes.signal.throwIfAborted();
	} catch (error) {
		if (error === probes.excess && reversal) {
			await new Guard(actor, {yes: true}).act(reversal);
		}

		throw error;
	} finally {
		probes.stop();
	}
}
