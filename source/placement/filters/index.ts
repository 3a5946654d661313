import {message} from '../../base/message.ts';
import type {Pool} from '../node-selector.ts';
import {alter, none, type Site, type Subject} from '../subject.ts';
import type {Check, Filter, Rejection} from './filter.ts';
import {cordon, gates, nodeAffinity, nodeName, taints} from './node.ts';
import {othersAntiAffinity, ownAntiAffinity, podAffinity} from './pod-affinity.ts';
import {hostPorts, resources} from './room.ts';
import {topologySpread} from './topology-spread.ts';
import {volumeFilters} from './volumes.ts';

/** In the scheduler's order, which decides the one rule that its message blames for each node. */
const filters: readonly Filter[] = [
	gates,
	cordon,
	nodeName,
	taints,
	nodeAffinity,
	hostPorts,
	resources,
	...volumeFilters,
	topologySpread,
	podAffinity,
	ownAntiAffinity,
	othersAntiAffinity,
];

const filtersWithoutVolumes = filters.filter((filter) => !volumeFilters.includes(filter));

/** Every filter, made ready for one pod. */
export class Sieve {
	readonly refusal: Rejection | undefined;
	/** The nodes that the scheduler looks at: all of them, unless the pod names its own. */
	readonly sites: readonly Site[];
	/** If set, `sites` are all the nodes, and only these of them can fit. */
	readonly pool: Pool | undefined;
	readonly checks: Check[] = [];

	constructor(readonly subject: Subject) {
		let names: ReadonlySet<string> | undefined;
		for (const filter of subject.pod.spec.volumes ? filters : filtersWithoutVolumes) {
			const check = filter(subject);
			if (check) {
				this.checks.push(check);
				this.refusal ??= check.refusal;
				this.pool ??= check.pool;
				names ??= check.nodeNames;
			}
		}

		const sites = subject.sites();
		const places = names && [...names].flatMap((name) => subject.order.placeOf(name) ?? []);
		this.sites = places?.toSorted((a, b) => a - b).map((place) => sites[place]!) ?? sites;
	}

	/** What the scheduler holds against a node: nothing if the pod fits, else the word of the first rule to fail. */
	verdict(site: Site): readonly Rejection[] {
		const nominees = this.subject.nomineesOn(site.node);
		// A nominee may never come, so the pod has to fit both with and without it.
		const crowded = nominees.length > 0 ? this.#firstFailure(alter(site, nominees, none)) : none;
		return crowded.length > 0 ? crowded : this.#firstFailure(site);
	}

	/** What every rule holds against a node. */
	everyRejection(site: Site): readonly Rejection[] {
		const found = this.#everyFailure(site);
		const nominees = this.subject.nomineesOn(site.node);
		if (nominees.length === 0) {
			return found;
		}

		const names = nominees.map(({key}) => key);
		const crowded = this.#everyFailure(alter(site, nominees, none))
			.filter(({reason}) => !found.some((known) => known.reason === reason))
			.map((each) => ({...each, describe: () => message('counting-nominees', each.describe(), names)}));
		return [...found, ...crowded];
	}

	#everyFailure(site: Site): readonly Rejection[] {
		let all: readonly Rejection[] = none;
		for (const check of this.checks) {
			const found = check.rejections(site);
			all = found.length > 0 ? [...all, ...found] : all;
		}

		return all;
	}

	#firstFailure(site: Site): readonly Rejection[] {
		for (const check of this.checks) {
			const found = check.rejections(site);
			if (found.length > 0) {
				return check.isEachCounted || found.length === 1 ? found : found.slice(0, 1);
			}
		}

		return none;
	}
}
