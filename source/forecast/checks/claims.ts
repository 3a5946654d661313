import {idOf} from '../../api/kinds.ts';
import {claimsOf} from '../../api/pods.ts';
import type {AnyRecord} from '../../api/records.ts';
import {groupBy} from '../../base/collections.ts';
import {message} from '../../base/message.ts';
import {isLive, type Rehearsal} from '../rehearse.ts';
import {about} from '../touched.ts';
import type {Risk} from '../types.ts';

/** A StatefulSet with `whenScaled: Delete` takes the claims of the replicas that go. */
export function checkClaims({base, cluster, deletedClaims}: Rehearsal): Risk[] {
	const before = base.settled.state;
	const usersOf = ({namespace, name}: AnyRecord) =>
		before.inNamespace('Pod', namespace).filter((pod) => claimsOf(pod).includes(name));
	// Only a run's own namespace is ever deleted, and what is in it is meant to go.
	const lost = deletedClaims.filter(
		({namespace}) => isLive(cluster.state.get('Namespace', namespace)) || !isLive(before.get('Namespace', namespace)),
	);
	return [...groupBy(lost, (claim) => usersOf(claim)[0]?.workload ?? idOf(claim))].map(([workload, claims]) => {
		const text = message('claims-deleted', claims.map(({key}) => key).toSorted());
		return {
			verdict: 'degraded',
			cause: 'deleted-claims',
			...about(
				workload,
				claims.flatMap((claim) => usersOf(claim)),
			),
			text,
		};
	});
}
