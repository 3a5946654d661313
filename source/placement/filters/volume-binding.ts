import {message} from '../../base/message.ts';
import {mountsOf, problemOf} from '../claims.ts';
import {matchesNodeSelector, mismatchesOf} from '../node-selector.ts';
import {refuse, unresolvable, type Filter} from './filter.ts';

export const volumeBinding: Filter = ({state, pod, dialect}) => {
	const mounts = mountsOf(state, pod);
	const problems = mounts.flatMap((mount) => {
		const problem = problemOf(state, pod, mount);
		return problem?.isBlocking ? {...problem, isMissing: !mount.claim} : [];
	});
	// The scheduler looks for every claim before it looks at any.
	const problem =
		problems.find(({isMissing}) => isMissing) ?? problems.find(({unknown}) => unknown === undefined) ?? problems[0];
	if (problem) {
		return refuse(problem.reason, problem.text);
	}

	const pinned = mounts.flatMap(({key, volume}) => {
		const affinity = volume?.spec.nodeAffinity?.required;
		return affinity ? {key, name: volume.name, affinity} : [];
	});
	if (pinned.length === 0) {
		return undefined;
	}

	return {
		rejections: ({node: {labels}}) =>
			pinned
				.filter(({affinity}) => !matchesNodeSelector(affinity, {labels}))
				.map(({key, name, affinity}) =>
					unresolvable(dialect.volumeAffinityReason, () =>
						message('volume-needs', name, key, mismatchesOf(affinity, {labels})),
					),
				),
	};
};
