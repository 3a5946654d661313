import {uniformInt} from 'pure-rand/distribution/uniformInt';
import {partition, uniq} from 'es-toolkit';
import {isControlPlane, isSchedulable} from '../../api/nodes.ts';
import {hasEmptyDirectory, isActive} from '../../api/pods.ts';
import {formatAmount, parseResources} from '../../api/quantity.ts';
import type {Node, Pod} from '../../api/records.ts';
import {requestedBy} from '../../api/requests.ts';
import {labelOf} from '../../api/selector.ts';
import {formatTaint} from '../../api/taints.ts';
import {message, type Message} from '../../base/message.ts';
import {compareText} from '../../base/text.ts';
import type {Action} from '../../operations/action.ts';
import {nodeNamed} from '../../operations/nodes.ts';
import {UnmetNeedError} from '../errors.ts';
import {smallPod} from '../manifests/shorthand.ts';
import type {Choice, Step} from '../schema/step.ts';
import {pickBusiest} from '../subject/aim.ts';
import {nodeNames, podsNamed} from '../targets.ts';
import {listOf} from '../variables.ts';
import {confinementOf, type InScope, type Turn} from './run-state.ts';
import {bystandersOn, claimNode, rivalOn, tryClaim} from './safety.ts';

const smallNeeds = Object.entries({...parseResources(smallPod), pods: 1});

const freeOn = (node: Node, pods: readonly Pod[], resource: string): number =>
	(node.allocatable[resource] ?? 0) - (requestedBy(pods)[resource] ?? 0);

/** Why a scenario's pods cannot count on a node; undefined if they can. */
export function unfitness(turn: InScope, node: Node): Message | undefined {
	if (!isSchedulable(node)) {
		const taint = node.taints.find(({effect}) => effect !== 'PreferNoSchedule');
		const flaw = taint ? message('unfit-tainted', node.name, formatTaint(taint)) : message('unfit-unready', node.name);
		return node.isCordoned ? message('unfit-cordoned', node.name) : flaw;
	}

	const {room = 1} = turn.scope.needs;
	const pods = bystandersOn(turn, node);
	const [short] = smallNeeds.find(([resource, amount]) => freeOn(node, pods, resource) < amount * room) ?? [];
	return short === undefined ? undefined : message('unfit-full', node.name, room, short);
}

/** Control plane last, then by fewest bystanders, then by fewest that would be missed. For a student, by name. */
function ranked(turn: Turn, nodes: readonly Node[]): Node[] {
	const {state} = turn.cluster;
	const costs = nodes.map((node) => {
		const pods = turn.isFollowing ? [] : bystandersOn(turn, node);
		const fragile = pods.filter((pod) => hasEmptyDirectory(pod) || state.podsOf(pod.workload).length === 1);
		return {node, isLast: Number(isControlPlane(node)), all: pods.length, fragile: fragile.length};
	});
	return costs.toSorted((a, b) => a.isLast - b.isLast || a.all - b.all || a.fragile - b.fragile).map(({node}) => node);
}

function candidatesFor(turn: Turn, {hosting, nodes = '', namespace, workload}: Choice): Node[] {
	const {state} = turn.cluster;
	const guests = podsNamed(state, {pods: hosting, namespace, workload}, turn.namespace);
	const hosts = new Set(guests.filter((pod) => isActive(pod)).map((pod) => pod.node));
	const confinement = confinementOf(turn);
	return nodeNames(state, {nodes})
		.filter((name) => ((hosting ?? workload) === undefined || hosts.has(name)) && (confinement?.includes(name) ?? true))
		.map((name) => nodeNamed(state, name));
}

const anyOf = <Item>({random}: Turn, items: readonly Item[]): Item | undefined =>
	items[uniformInt(random, 0, Math.max(0, items.length - 1))];

export const zoneKeyIn = ({bindings, scope}: InScope) => String(bindings.get(scope, 'zoneKey'));

/** One of a pick's variables, and the nodes that those before it took. */
type Slot = {readonly choice: Choice; readonly variable: string; readonly taken: readonly Node[]};

function choose(turn: Turn, {choice, variable, taken}: Slot, reserved: readonly unknown[]): Node {
	const excluded = new Set([...reserved, ...taken.map(({name}) => name)]);
	const others = candidatesFor(turn, choice).filter(({name}) => !excluded.has(name));
	const flawOf = (node: Node) => rivalOn(turn, node) ?? unfitness(turn, node);
	const free = others.filter((node) => !flawOf(node));
	const key = zoneKeyIn(turn);
	const usedZones = new Set([undefined, ...taken.map(({labels}) => labelOf(labels, key))]);
	const inNewZone = choice.zones ? free.filter(({labels}) => !usedZones.has(labelOf(labels, key))) : [];
	const pool = inNewZone.length > 0 ? inNewZone : free;
	const workers = pool.filter((node) => !isControlPlane(node));
	const node = choice.random ? anyOf(turn, workers.length > 0 ? workers : pool) : ranked(turn, pool)[0];
	if (!node) {
		const flaws = others.flatMap((node) => flawOf(node) ?? []);
		const hasRival = others.some((node) => rivalOn(turn, node));
		throw new UnmetNeedError(message('pick-no-node', variable, flaws, hasRival));
	}

	return node;
}

async function takeNode(turn: Turn, slot: Slot): Promise<Node> {
	const {choice, variable, taken} = slot;
	const given = turn.bindings.given(turn.scope, variable);
	if (given !== undefined) {
		const node = nodeNamed(turn.cluster.state, String(given));
		const isTaken = taken.some(({name}) => name === node.name);
		const flaw = isTaken ? message('unfit-twice', node.name) : unfitness(turn, node);
		if (flaw) {
			throw new UnmetNeedError(message('pick-unfit', flaw));
		}

		await claimNode(turn, node.name);
		return node;
	}

	// The nodes that are named further on are spoken for. A node lost to another run is no candidate the next time.
	const reserved = listOf(choice.as).map((name) => turn.bindings.given(turn.scope, name));
	for (;;) {
		const node = choose(turn, slot, reserved);
		if (await tryClaim(turn, node.name)) {
			return node;
		}

		reserved.push(node.name);
	}
}

/** Names each node's zone. Nodes that are not already in different zones get a label that nothing else uses. */
function nameZones(turn: Turn, variables: readonly string[], nodes: readonly Node[]): Action[] {
	const {bindings, cluster, scope} = turn;
	const key = zoneKeyIn(turn);
	const existing = uniq(nodes.flatMap(({labels}) => labelOf(labels, key) ?? []));
	const isZoned = existing.length === nodes.length;
	const zones = isZoned ? existing : nodes.map((_, index) => (index + 10).toString(36));
	const hasZones = cluster.state.nodes().some(({labels}) => (labelOf(labels, key) ?? labels.zone) !== undefined);
	const ownKey = hasZones ? 'kubedrill.dev/zone' : 'zone';
	bindings.bind(scope, 'zoneKey', isZoned ? key : ownKey);
	for (const [index, variable] of variables.entries()) {
		bindings.bind(scope, variable, zones[index] ?? '');
	}

	return isZoned
		? []
		: nodes.map(({name}, index) => ({type: 'label', nodes: [name], edit: {key: ownKey, value: zones[index]}}));
}

function confine(turn: Turn, picked: readonly Node[], size: number): void {
	const names = picked.map(({name}) => name);
	const spare = candidatesFor(turn, {as: []}).filter((node) => !names.includes(node.name) && !unfitness(turn, node));
	const [contested, free] = partition(ranked(turn, spare), (node) => rivalOn(turn, node) !== undefined);
	const all = [...names, ...[...free, ...contested].map(({name}) => name)];
	turn.confinements.set(turn.scope, all.slice(0, Math.max(size, names.length)));
}

function pickPod(turn: Turn, choice: Choice): void {
	const [variable = ''] = listOf(choice.as);
	// By node first, as generated names differ from one run to the next and a seed should still mean the same.
	const pods = podsNamed(turn.cluster.state, choice, turn.namespace)
		.filter((pod) => isActive(pod) && pod.node)
		.toSorted((a, b) => compareText(`${a.node} ${a.name}`, `${b.node} ${b.name}`));
	const key = turn.bindings.given(turn.scope, variable) ?? (choice.random ? anyOf(turn, pods) : pods[0])?.key;
	if (key === undefined) {
		throw new UnmetNeedError(message('pick-no-pod', choice.pods));
	}

	turn.bindings.bind(turn.scope, variable, key);
}

/** Binds a pick's variables. Resolves with the actions that the choice calls for. */
export async function pick(turn: Turn, choice: Choice): Promise<Action[]> {
	const subject = choice.busiest && turn.subjects.of(turn.scope);
	if (subject) {
		pickBusiest(turn, subject, choice);
		return [];
	}

	if (choice.pods !== undefined) {
		pickPod(turn, choice);
		return [];
	}

	// A student's handout gives N1, N2 and N3 the nodes in order of name.
	const variables = listOf(choice.as);
	const picked = new Map<string, Node>();
	for (const variable of turn.isFollowing ? variables.toSorted(compareText) : variables) {
		const node = await takeNode(turn, {choice, variable, taken: [...picked.values()]});
		turn.bindings.bind(turn.scope, variable, node.name);
		picked.set(variable, node);
	}

	const taken = variables.flatMap((variable) => picked.get(variable) ?? []);
	if (choice.confine) {
		confine(turn, taken, Number(choice.confine));
	}

	return choice.zones ? nameZones(turn, choice.zones, taken) : [];
}

export function measure({cluster: {state}, bindings, scope}: Turn, given: NonNullable<Step['measure']>): void {
	const {as, on, resource = 'cpu', percent} = given;
	const unit = resource === 'memory' ? 2 ** 20 : 1;
	const free = freeOn(nodeNamed(state, on), state.podsOn(on), resource);
	const amount = Math.floor((free * percent) / 100 / unit) * unit;
	if (amount <= 0) {
		throw new UnmetNeedError(message('need-share', on, resource, percent));
	}

	bindings.bind(scope, as, bindings.given(scope, as) ?? formatAmount(resource, amount));
}
