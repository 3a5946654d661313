import {areReplicas} from '../api/pods.ts';
import type {Pod} from '../api/records.ts';
import {memoize} from '../base/memo.ts';
import {Domains} from './affinity-terms.ts';
import {none, type Subject} from './subject.ts';

type Rule = {readonly topologyKey: string};

/** A placed pod, and a rule by which it bears on the one being placed. */
export type Sighting<Of> = {readonly other: Pod; readonly rule: Of};

/** Beyond this many replicas, a look at the few nodes that are tried is quicker than filing them all. */
const mostFiled = 24;

const isByNode = memoize((domains: readonly number[]) => {
	const labelled = domains.filter((domain) => domain !== 0);
	return new Set(labelled).size === labelled.length;
});

/** The pods that bear on a placement, by the topology domain that they are in. */
export class Sightings<Of extends Rule> {
	readonly #filed: Domains<Sighting<Of>>;
	/** For each of these, the replicas are to be looked for on the node itself. */
	readonly #unfiled: Array<{readonly sample: Pod; readonly rules: readonly Of[]}> = [];

	constructor(private readonly subject: Subject) {
		this.#filed = new Domains(subject.order);
	}

	get isEmpty(): boolean {
		return this.#filed.isEmpty && this.#unfiled.length === 0;
	}

	/** `rulesOf` must treat replicas alike. */
	add(pods: readonly Pod[], rulesOf: (other: Pod) => readonly Of[]): void {
		let left = pods;
		const [sample] = pods;
		if (sample && pods.length > mostFiled && this.#isLocal(sample, rulesOf(sample))) {
			this.#unfiled.push({sample, rules: rulesOf(sample)});
			left = pods.filter((other) => !areReplicas(other, sample));
		}

		let last: {other: Pod; rules: readonly Of[]} | undefined;
		this.subject.eachPlaced(left, (other, place) => {
			last = last && areReplicas(last.other, other) ? last : {other, rules: rulesOf(other)};
			for (const rule of last.rules) {
				this.#filed.add(rule.topologyKey, place, {other, rule});
			}
		});
	}

	/** Those in any domain that the node at a place is in. */
	around(place: number): ReadonlyArray<Sighting<Of>> {
		const {subject} = this;
		let found = this.#filed.around(place) ?? none;
		for (const {sample, rules} of this.#unfiled) {
			for (const other of subject.state.nodeInfos()[place]!.usage.pods) {
				if (areReplicas(other, sample) && subject.placeOf(other) !== undefined) {
					found = [...found, ...this.#inForceAt(place, rules).map((rule) => ({other, rule}))];
				}
			}
		}

		return found;
	}

	#inForceAt(place: number, rules: readonly Of[]): Of[] {
		return rules.filter(({topologyKey}) => this.subject.order.domains(topologyKey)[place] !== 0);
	}

	/** Whether a pod is sighted, and only from its own node. */
	#isLocal(pod: Pod, rules: readonly Of[]): boolean {
		const place = this.subject.placeOf(pod);
		return (
			place !== undefined &&
			this.#inForceAt(place, rules).length > 0 &&
			rules.every(({topologyKey}) => isByNode(this.subject.order.domains(topologyKey)))
		);
	}
}
