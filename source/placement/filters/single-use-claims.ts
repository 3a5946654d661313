import {claimsOf} from '../../api/pods.ts';
import type {Pod} from '../../api/records.ts';
import {message} from '../../base/message.ts';
import {mountsOf} from '../claims.ts';
import {none} from '../subject.ts';
import {resolvable, type Filter} from './filter.ts';

/** A ReadWriteOncePod claim serves one pod in the whole cluster. */
export const singleUseClaims: Filter = (subject) => {
	const {state, pod, dialect} = subject;
	const uses = (other: Pod, name: string) => other.namespace === pod.namespace && claimsOf(other).includes(name);
	const claims = mountsOf(state, pod)
		.filter(({claim}) => claim?.spec.accessModes?.includes('ReadWriteOncePod'))
		.map(({key, name}) => ({
			key,
			name,
			users: state
				.inNamespace('Pod', pod.namespace)
				.filter((other) => uses(other, name) && subject.placeOf(other) !== undefined),
		}));
	if (claims.length === 0) {
		return undefined;
	}

	return {
		rejections: ({added = none, removed = none}) =>
			claims.flatMap(({key, name, users}) =>
				[...users, ...added.filter((other) => uses(other, name))]
					.filter((user) => !removed.includes(user))
					.map((user) => resolvable(dialect.singleUseClaimReason, () => message('claim-in-use', key, user.key))),
			),
	};
};
