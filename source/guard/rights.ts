import {uniqBy} from 'es-toolkit';
import {kinds} from '../api/kinds.ts';
import {AccessError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import type {Cluster, Right} from '../cluster/cluster.ts';
import type {Action} from '../operations/action.ts';
import {surgesOf} from '../operations/surge/candidates.ts';

/** A surge that is refused half-way would leave a node cordoned and its pods in place. */
export async function checkSurgeRights(cluster: Cluster, actions: readonly Action[]): Promise<void> {
	const needed = actions
		.flatMap((action) => surgesOf(cluster.state, action).candidates)
		.flatMap(({deployment, autoscaler}) => (autoscaler ? [deployment, autoscaler] : [deployment]))
		.map(({kind, namespace}): Right => ({verb: 'patch', kind, namespace}));
	const nameOf = ({kind, namespace}: Right) => `${kinds[kind].resource} (${namespace})`;
	const missing = needed.length > 0 ? await cluster.missingRights(uniqBy(needed, nameOf)) : [];
	if (missing.length > 0) {
		throw new AccessError(message('surge-needs-rights', missing.map(nameOf)));
	}
}
