import {uniformInt} from 'pure-rand/distribution/uniformInt';
import {uniq} from 'es-toolkit';
import {isControlPlane} from '../../api/nodes.ts';
import {hasEmptyDirectory, isActive} from '../../api/pods.ts';
import {formatAmount} from '../../api/quantity.ts';
import type {Node} from '../../api/records.ts';
import {labelOf} from '../../api/selector.ts';
import {compareText} from '../../base/text.ts';
import type {Action} from '../../operations/action.ts';
import {nodeNamed} from '../../operations/nodes.ts';
import {UnmetNeedError} from '../errors.ts';
import type {Choice, Step} from '../schema/step.ts';
import type {Scope} from '../scope.ts';
import {nodeNames, podsNamed} from '../targets.ts';
import {listOf} from '../variables.ts';
import {message} from '../../base/message.ts';
import {claimNode, rivalOn} from './claims.ts';
import type {Host} from './host.ts';
import {bystandersOn, freeOn, unfitness} from './needs.ts';
import type {RunState} from './run-state.ts';

/** Control plane last, then by fewest bystanders, then by fewest that would be missed. For a student, by name. */
function ranked(runState: RunState, nodes: readonly Node[]): Node[] {
	const {state} = runState.cluster;
	const costs = nodes.map((node) => {
		const pods = runState.script.isFollowing ? [] : bystandersOn(runState, node);
		const fragile = pods.filter((pod) => hasEmptyDirectory(pod) || state.podsOf(pod.workload).length === 1);
		return {node, isLast: Number(isControlPlane(node)), all: pods.length, fragile: fragile.length};
	});
	return costs.toSorted((a, b) => a.isLast - b.isLast || a.all - b.all || a.fragile - b.fragile).map(({node}) => node);
}

function candidatesFor(runState: RunState, scope: Scope, {hosting, nodes = '', namespace, workload}: Choice): Node[] {
	const {state} = runState.cluster;
	const guests = podsNamed(state, {pods: hosting, namespace, workload}, runState.script.namespace);
	const hosts = new Set(guests.filter((pod) => isActive(pod)).map((pod) => pod.node));
	const confinement = runState.confinementOf(scope);
	return nodeNames(state, {nodes})
		.filter((name) => ((hosting ?? workload) === undefined || hosts.has(name)) && (confinement?.includes(name) ?? true))
		.map((name) => nodeNamed(state, name));
}

const anyOf = <Item>({random}: RunState, items: readonly Item[]): Item | undefined =>
	items[uniformInt(random, 0, Math.max(0, items.length - 1))];

type Turn = {readonly choice: Choice; readonly variable: string; readonly taken: readonly Node[]};

function choose(runState: RunState, scope: Scope, {choice, variable, taken}: Turn, reserved: readonly unknown[]): Node {
	const excluded = new Set([...reserved, ...taken.map(({name}) => name)]);
	const others = candidatesFor(runState, scope, choice).filter(({name}) => !excluded.has(name));
	const flawOf = (node: Node) => rivalOn(runState, node) ?? unfitness(runState, scope, node);
	const free = others.filter((node) => !flawOf(node));
	const key = String(runState.bindings.get(scope, 'zoneKey'));
	const usedZones = new Set([undefined, ...taken.map(({labels}) => labelOf(labels, key))]);
	const inNewZone = choice.zones ? free.filter(({labels}) => !usedZones.has(labelOf(labels, key))) : [];
	const pool = inNewZone.length > 0 ? inNewZone : free;
	const workers = pool.filter((node) => !isControlPlane(node));
	const node = choice.random ? anyOf(runState, workers.length > 0 ? workers : pool) : ranked(runState, pool)[0];
	if (!node) {
		const flaws = others.flatMap((node) => flawOf(node) ?? []);
		const hasRival = others.some((node) => rivalOn(runState, node));
		throw new UnmetNeedError(message('pick-no-node', variable, flaws, hasRival));
	}

	return node;
}

async function takeNode(runState: RunState, host: Host, scope: Scope, turn: Turn): Promise<Node> {
	const {choice, variable, taken} = turn;
	const given = runState.bindings.given(scope, variable);
	if (given !== undefined) {
		const node = nodeNamed(runState.cluster.state, String(given));
		const flaw = taken.some(({name}) => name === node.name)
			? message('unfit-twice', node.name)
			: unfitness(runState, scope, node);
		if (flaw) {
			throw new UnmetNeedError(message('pick-unfit', flaw));
		}

		await claimNode(runState, host, node.name);
		return node;
	}

	// The nodes that are named further on are spoken for. A node lost to another run is no candidate the next time.
	const reserved = listOf(choice.as).map((name) => runState.bindings.given(scope, name));
	for (;;) {
		const node = choose(runState, scope, turn, reserved);
		if (runState.claimed.has(node.name) || (await host.claim(node.name))) {
			runState.claimed.add(node.name);
			return node;
		}

		reserved.push(node.name);
	}
}

/** Names each node's zone. Nodes that are not already in different zones get a label that nothing else uses. */
function nameZones(runState: RunState, scope: Scope, variables: readonly string[], nodes: readonly Node[]): Action[] {
	const {bindings, cluster} = runState;
	const key = String(bindings.get(scope, 'zoneKey'));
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

function confine(runState: RunState, scope: Scope, picked: readonly Node[], size: number): void {
	const names = picked.map(({name}) => name);
	const spare = candidatesFor(runState, scope, {as: []}).filter(
		(node) => !names.includes(node.name) && !unfitness(runState, scope, node),
	);
	const byPreference = ranked(runState, spare).toSorted(
		(a, b) => Number(Boolean(rivalOn(runState, a))) - Number(Boolean(rivalOn(runState, b))),
	);
	runState.confinements.set(
		scope,
		[...names, ...byPreference.map(({name}) => name)].slice(0, Math.max(size, names.length)),
	);
}

function pickPod(runState: RunState, scope: Scope, choice: Choice): void {
	const [variable = ''] = listOf(choice.as);
	// By node first, as generated names differ from one run to the next and a seed should still mean the same.
	const pods = podsNamed(runState.cluster.state, choice, runState.script.namespace)
		.filter((pod) => isActive(pod) && pod.node)
		.toSorted((a, b) => compareText(`${a.node} ${a.name}`, `${b.node} ${b.name}`));
	const key = runState.bindings.given(scope, variable) ?? (choice.random ? anyOf(runState, pods) : pods[0])?.key;
	if (key === undefined) {
		throw new UnmetNeedError(message('pick-no-pod', choice.pods));
	}

	runState.bindings.bind(scope, variable, key);
}

/** Binds a pick's variables. Resolves with the actions that the choice calls for. */
export async function pick(runState: RunState, host: Host, scope: Scope, choice: Choice): Promise<Action[]> {
	if (choice.pods !== undefined) {
		pickPod(runState, scope, choice);
		return [];
	}

	// A student's handout gives N1, N2 and N3 the nodes in order of name.
	const variables = listOf(choice.as);
	const picked = new Map<string, Node>();
	for (const variable of runState.script.isFollowing ? variables.toSorted(compareText) : variables) {
		const node = await takeNode(runState, host, scope, {choice, variable, taken: [...picked.values()]});
		runState.bindings.bind(scope, variable, node.name);
		picked.set(variable, node);
	}

	const taken = variables.flatMap((variable) => picked.get(variable) ?? []);
	if (choice.confine) {
		confine(runState, scope, taken, Number(choice.confine));
	}

	return choice.zones ? nameZones(runState, scope, choice.zones, taken) : [];
}

export function measure(
	{cluster: {state}, bindings}: RunState,
	scope: Scope,
	given: NonNullable<Step['measure']>,
): void {
	const {as, on, resource = 'cpu', percent} = given;
	const unit = resource === 'memory' ? 2 ** 20 : 1;
	const free = freeOn(nodeNamed(state, on), state.podsOn(on), resource);
	const amount = Math.floor((free * percent) / 100 / unit) * unit;
	if (amount <= 0) {
		throw new UnmetNeedError(message('need-share', on, resource, percent));
	}

	bindings.bind(scope, as, bindings.given(scope, as) ?? formatAmount(resource, amount));
}
