// The orders in which a platform may come to its nodes.
import {sumBy} from 'es-toolkit';
import {isAgent, isHealthy} from '../api/pods.ts';
import {requestedBy} from '../api/requests.ts';
import {groupBy, unique} from '../base/collections.ts';
import {memoize} from '../base/memo.ts';
import {compareText} from '../base/text.ts';
import type {Base} from '../forecast/rehearse.ts';
import {startTimeBy} from '../simulator/pod-times.ts';
import {Random} from '../simulator/random.ts';
import {defaultTimings} from '../simulator/timings.ts';
import {obstaclesOn} from './emptying.ts';
import type {Roll} from './types.ts';

/** The workloads with several replicas and no budget, which only the order keeps up, and the nodes that they are on. */
export const exposedIn = memoize(({settled: {state}, examples}: Base) => {
	const pods = state.all('Pod').filter((pod) => isHealthy(pod) && !isAgent(pod));
	return [...groupBy(pods, ({workload}) => workload).values()]
		.filter(([first, second]) => second && state.budgetsCovering(first!).length === 0)
		.map((own) => ({
			hosts: unique(own.map(({node = ''}) => node)),
			startTime: startTimeBy(examples, own[0]!, defaultTimings).time,
		}));
});

type Order = (base: Base, roll: Roll, seed: number) => string[];

/** Each workload's nodes side by side: first those that one batch can take whole, then the slowest to start. */
const replicasTogether: Order = (base, {nodes, pace}) => {
	const own = new Set(nodes);
	const turnsFor = (hosts: readonly string[]) => Math.ceil(hosts.length / pace.atOnce);
	const exposed = exposedIn(base)
		.filter(({hosts}) => hosts.length > 1 && hosts.every((name) => own.has(name)))
		.toSorted(
			(a, b) =>
				Number(turnsFor(a.hosts) > 1) - Number(turnsFor(b.hosts) > 1) ||
				b.startTime / b.hosts.length - a.startTime / a.hosts.length,
		);
	return unique([...exposed.flatMap(({hosts}) => hosts), ...nodes]);
};

const rankedBy = (nodes: readonly string[], rankOf: (node: string) => number) =>
	nodes
		.map((name) => ({name, rank: rankOf(name)}))
		.toSorted((a, b) => a.rank - b.rank)
		.map(({name}) => name);

/** Nodes that may be unavailable start by themselves, so it is only after them that a whole batch goes together. */
const afterLead: Order = (base, roll, seed) => {
	const nodes = replicasTogether(base, roll, seed);
	const {surge, unavailable} = roll.pace;
	const lead = roll.platform.method === 'replace' && surge > 0 ? unavailable : 0;
	return lead > 0 ? [...nodes.slice(-lead), ...nodes.slice(0, -lead)] : nodes;
};

/** What is held already comes first, so that the answer tells how soon it may stop. */
const heldFirst: Order = (base, roll, seed) =>
	rankedBy(afterLead(base, roll, seed), (node) => Number(obstaclesOn(base.settled.state, roll, node).length === 0));

const fullestFirst: Order = ({settled: {state}}, {nodes}) =>
	rankedBy(nodes, (node) => -(requestedBy(state.podsOn(node)).cpu ?? 0));

const emptiestFirst: Order = (...given) => fullestFirst(...given).toReversed();

const shuffled: Order = (_base, {nodes}, seed) => {
	const random = Random.from(seed);
	return rankedBy(nodes, () => random.next());
};

const adversaries = [heldFirst, fullestFirst, emptiestFirst, replicasTogether];

/** The rolls with their nodes in the order of one try, from 1. Nodes of one age may come in any. */
export const inOrder = (base: Base, rolls: readonly Roll[], seed = 1): Roll[] =>
	rolls.map((roll) => {
		const {order} = roll.platform;
		if (order === 'name') {
			return {...roll, nodes: roll.nodes.toSorted(compareText)};
		}

		const nodes = (adversaries[seed - 1] ?? shuffled)(base, roll, seed);
		const ageOf = (name: string) => base.present.get('Node', name)?.createdAt ?? 0;
		return {...roll, nodes: order === 'oldest' ? rankedBy(nodes, ageOf) : nodes};
	});

/** What one play costs, in the same units on every machine. */
export const sizeOf = ({settled: {state}}: Base, rolls: readonly Roll[]): number =>
	sumBy(rolls, ({nodes}) => sumBy(nodes, (name) => 5 + state.podsOn(name).length));
