// Nodes that the scheduler takes for good, but where a pod does not start.
import type {Pod} from '../../api/records.ts';
import {message} from '../../base/message.ts';
import {Sieve} from '../../placement/filters/index.ts';
import {scoreSites} from '../../placement/scores/index.ts';
import {Subject} from '../../placement/subject.ts';
import type {World} from '../world.ts';
import {driverlessNodesFor, missingDriverOf} from './drivers.ts';
import {foreignNodesFor, isForOtherSystem} from './operating-systems.ts';

/** A lead in points that a few pods more or fewer on either node could undo. A stated preference is worth more. */
const narrowLead = 50;

/** The node that a pod gets. Where a draw decides whether it starts, it wins that draw, and the doubt is noted. */
export function pastPitfalls(world: World, pod: Pod, chosen: string): string {
	const {state} = world;
	const pitfalls = new Set([...driverlessNodesFor(world, pod), ...foreignNodesFor(state, pod)]);
	const sieve = pitfalls.size > 0 ? new Sieve(new Subject(state, pod, world.options.version)) : undefined;
	if (!sieve?.sites.some((site) => pitfalls.has(site.node.name) && sieve.verdict(site).length === 0)) {
		return chosen;
	}

	const feasible = sieve.sites.filter((site) => sieve.verdict(site).length === 0);
	const {totals} = scoreSites(sieve.subject, feasible);
	const own = totals[feasible.findIndex(({node}) => node.name === chosen)] ?? 0;
	const rivals = feasible.flatMap(({node}, index) => (totals[index]! > own - narrowLead ? node.name : []));
	const tied = feasible.flatMap(({node}, index) => (totals[index] === own ? node.name : []));
	const given = [chosen, ...tied].find((name) => !pitfalls.has(name)) ?? chosen;
	const pitfall = [given, ...rivals].find((name) => pitfalls.has(name));
	const failsAnyway = missingDriverOf(world, pod, given) ?? isForOtherSystem(pod, state.get('Node', given));
	if (pitfall && !failsAnyway) {
		const {workload} = pod;
		const driver = missingDriverOf(world, pod, pitfall)?.driver;
		const text = driver
			? message('driver-by-luck', workload, pitfall, driver)
			: message('system-by-luck', workload, pitfall);
		world.doubt({text, workload, isChance: true});
	}

	return given;
}
