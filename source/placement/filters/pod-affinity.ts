import type {AffinityTerm} from '../../api/objects.ts';
import type {Node, Pod} from '../../api/records.ts';
import {formatSelector, labelOf} from '../../api/selector.ts';
import {union, unique} from '../../base/collections.ts';
import {message} from '../../base/message.ts';
import {Domains, formatDomain, isAbout, podsNamedBy, requiredTerms, selectorOf} from '../affinity-terms.ts';
import {Sightings, type Sighting} from '../sightings.ts';
import {none, type Subject} from '../subject.ts';
import {resolvable, unresolvable, type Check, type Filter} from './filter.ts';

const noCompanion = "node(s) didn't match pod affinity rules";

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
		basis: terms.map(({topologyKey}) => topologyKey),
		rejections({node, place, added = none, removed = none}) {
			const stays = (other: Pod) => !removed.includes(other);
			// The first pod of a group that keeps together has to start somewhere.
			const isFirst = isOwnCompanion && !everywhere.some((other) => stays(other));
			const isExcused = isFirst || added.some((other) => isCompanion(other));
			return keys.flatMap(({key, companions}) => {
				if (labelOf(node.labels, key) === undefined) {
					return unresolvable(noCompanion, () => message('affinity-needs-label', key));
				}

				return isExcused || companions.around(place)?.some((other) => stays(other))
					? []
					: unresolvable(noCompanion, () => message('affinity-needs-pod', wanted(), formatDomain(key, node)));
			});
		},
	};
};

type Repulsion = {
	readonly reason: string;
	/** The pods that may stand in the way. */
	readonly suspects: readonly Pod[];
	/** The terms by which the two pods must keep apart. */
	readonly termsAgainst: (other: Pod) => readonly AffinityTerm[];
	readonly code: 'own-anti-affinity' | 'others-anti-affinity';
};

function keepApart(subject: Subject, {reason, suspects, termsAgainst, code}: Repulsion): Check | undefined {
	const clashesWith = (other: Pod) => termsAgainst(other).map((rule) => ({other, rule}));
	const clashes = new Sightings<AffinityTerm>(subject);
	clashes.add(suspects, termsAgainst);
	const {podAffinity, podAntiAffinity} = subject.pod.spec.affinity ?? {};
	// The scheduler then skips the rule altogether, so that even a nominee's anti-affinity is overlooked.
	if (clashes.isEmpty && requiredTerms(podAffinity).length + requiredTerms(podAntiAffinity).length === 0) {
		return undefined;
	}

	const reject = (found: ReadonlyArray<Sighting<AffinityTerm>>, node: Node) =>
		resolvable(reason, () =>
			message(
				code,
				unique(found.map(({other}) => other.key)),
				unique(found.map(({rule}) => formatDomain(rule.topologyKey, node))),
			),
		);

	return {
		rejections({node, place, added = none, removed = none}) {
			let found = clashes.around(place);
			if (added.length + removed.length > 0) {
				found = [...found, ...added.flatMap((other) => clashesWith(other))].filter(
					({other, rule}) => !removed.includes(other) && labelOf(node.labels, rule.topologyKey) !== undefined,
				);
			}

			return found.length > 0 ? [reject(found, node)] : none;
		},
	};
}

const antiAffinityOf = (pod: Pod) => requiredTerms(pod.spec.affinity?.podAntiAffinity);

export const ownAntiAffinity: Filter = (subject) => {
	const {state, pod} = subject;
	const terms = antiAffinityOf(pod);
	return terms.length === 0
		? undefined
		: keepApart(subject, {
				reason: "node(s) didn't match pod anti-affinity rules",
				suspects: union(terms.map((term) => podsNamedBy(state, term, pod))),
				termsAgainst: (other) => terms.filter((term) => isAbout(state, term, pod, other)),
				code: 'own-anti-affinity',
			});
};

/** Anti-affinity is symmetric: a pod that is already there keeps out those that its own terms name. */
export const othersAntiAffinity: Filter = (subject) => {
	const {state, pod, podsWithTerms: suspects} = subject;
	return suspects.length === 0
		? undefined
		: keepApart(subject, {
				reason: "node(s) didn't satisfy existing pods anti-affinity rules",
				suspects,
				termsAgainst: (other) => antiAffinityOf(other).filter((term) => isAbout(state, term, other, pod)),
				code: 'others-anti-affinity',
			});
};
