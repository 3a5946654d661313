import {idOf} from '../../api/kinds.ts';
import {claimsOf} from '../../api/pods.ts';
import type {AnyRecord} from '../../api/records.ts';
import {groupBy} from '../../base/collections.ts';
import {message} from '../../base/message.ts';
import {isLive} from '../rehearse.ts';
import {about, keysOf} from '../touched.ts';
import {degraded, type Check} from './check.ts';

/** A StatefulSet with `whenScaled: Delete` takes the claims of the replicas that go. */
export const checkClaims: Check = ({base, cluster, deletedClaims}) => {
	const [before, after] = [base.settled.state, cluster.state];
	const usersOf = ({namespace, name}: AnyRecord) =>
		before.inNamespace('Pod', namespace).filter((pod) => claimsOf(pod).includes(name));
	// Only a run's own namespace is ever deleted, and what is in it is meant to go.
	const isDeleted = (name: string) => isLive(before.get('Namespace', name)) && !isLive(after.get('Namespace', name));
	const lost = deletedClaims.filter(({namespace}) => !isDeleted(namespace));
	return [...groupBy(lost, (claim) => usersOf(claim)[0]?.workload ?? idOf(claim))].map(([workload, claims]) => {
		const pods = claims.flatMap((claim) => usersOf(claim));
		return degraded(['deleted-claims', message('claims-deleted', keysOf(claims).toSorted())], about(workload, pods));
	});
};
