import type {Pod} from '../../api/records.ts';
import {formatSelector, labelOf} from '../../api/selector.ts';
import {message} from '../../base/message.ts';
import {isAbout, podsNamedBy, requiredTerms, selectorOf} from '../affinity-terms.ts';
import {none} from '../subject.ts';
import {Domains, formatDomain} from '../topology.ts';
import {unresolvable, type Filter} from './filter.ts';

const reason = "node(s) didn't match pod affinity rules";

export const podAffinity: Filter = (subject) => {
	const {state, pod, order} = subject;
	const terms = requiredTerms(pod.spec.affinity?.podAffinity);
	if (!terms[0]) {
		return undefined;
	}

	// Only a pod that matches every term counts for any of them.
	const isCompanion = (other: Pod) => terms.every((term) => isAbout(state, term, pod, other));
	const keys = terms.map(({topologyKey}) => ({key: topologyKey, companions: new Domains<Pod>(order)}));
	const everywhere: Pod[] = [];
	subject.eachPlaced(podsNamedBy(state, terms[0], pod), (other, place) => {
		if (isCompanion(other) && keys.some(({key}) => order.column(key)[place] !== undefined)) {
			everywhere.push(other);
			for (const {key, companions} of keys) {
				companions.add(key, place, other);
			}
		}
	});
	const isOwnCompanion = isCompanion(pod);
	const wanted = () => terms.map((term) => formatSelector(selectorOf(term, pod.labels) ?? {}));

	return {
		rejections({node, place, added = none, removed = none}) {
			const stays = (other: Pod) => !removed.includes(other);
			// The first pod of a group that keeps together has to start somewhere.
			const isFirst = isOwnCompanion && !everywhere.some((other) => stays(other));
			const isExcused = isFirst || added.some((other) => isCompanion(other));
			return keys.flatMap(({key, companions}) => {
				if (labelOf(node.labels, key) === undefined) {
					return unresolvable(reason, () => message('affinity-needs-label', key));
				}

				return isExcused || companions.around(place)?.some((other) => stays(other))
					? []
					: unresolvable(reason, () => message('affinity-needs-pod', wanted(), formatDomain(key, node)));
			});
		},
	};
};
