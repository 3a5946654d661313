import {uniformInt} from 'pure-rand/distribution/uniformInt';
import {unique} from '../../base/collections.ts';
import {isControlPlane} from '../../api/nodes.ts';
import {hasEmptyDirectory, isActive} from '../../api/pods.ts';
import {formatAmount} from '../../api/quantity.ts';
import type {Node} from '../../api/records.ts';
import {labelOf} from '../../api/selector.ts';
import {compareText, listed} from '../../base/text.ts';
import type {Action} from '../../operations/action.ts';
import {nodeNamed} from '../../operations/nodes.ts';
import {UnmetNeedError} from '../errors.ts';
import type {Choice, Step} from '../schema/step.ts';
import type {Scope} from '../scope.ts';
import {nodeNames, podsNamed} from '../targets.ts';
import {listOf} from '../variables.ts';
import {claimNode, rivalHint, rivalOn} from './claims.ts';
import type {Host} from './host.ts';
import {bystandersOn, freeOn, tryElsewhere, unfitness} from './needs.ts';
import type {RunState} from './run-state.ts';

/** Control plane last, then by fewest bystanders, then by fewest that would be missed. For a student, by name. */
function ranked(stage: RunState, nodes: readonly Node[]): Node[] {
	const {state} = stage.cluster;
	const costs = nodes.map((node) => {
		const pods = stage.script.isFollowing ? [] : bystandersOn(stage, node);
		const fragile = pods.filter((pod) => hasEmptyDirectory(pod) || state.podsOf(pod.workload).length === 1);
		return {node, isLast: Number(isControlPlane(node)), all: pods.length, fragile: fragile.length};
	});
	return costs.toSorted((a, b) => a.isLast - b.isLast || a.all - b.all || a.fragile - b.fragile).map(({node}) => node);
}

function candidatesFor(stage: RunState, scope: Scope, {hosting, nodes = '', namespace, workload}: Choice): Node[] {
	const {state} = stage.cluster;
	const guests = podsNamed(state, {pods: hosting, namespace, workload}, stage.script.namespace);
	const hosts = new Set(guests.filter((pod) => isActive(pod)).map((pod) => pod.node));
	const confinement = stage.confinementOf(scope);
	return nodeNames(state, {nodes})
		.filter((name) => ((hosting ?? workload) === undefined || hosts.has(name)) && (confinement?.includes(name) ?? true))
		.map((name) => nodeNamed(state, name));
}

const anyOf = <Item>({random}: RunState, items: readonly Item[]): Item | undefined =>
	items[uniformInt(random, 0, Math.max(0, items.length - 1))];

type Turn = {readonly choice: Choice; readonly variable: string; readonly taken: readonly Node[]};

function choose(stage: RunState, scope: Scope, {choice, variable, taken}: Turn, reserved: readonly unknown[]): Node {
	const excluded = new Set([...reserved, ...taken.map(({name}) => name)]);
	const others = candidatesFor(stage, scope, choice).filter(({name}) => !excluded.has(name));
	const flawOf = (node: Node) => rivalOn(stage, node) ?? unfitness(stage, scope, node);
	const free = others.filter((node) => !flawOf(node));
	const key = String(stage.bindings.get(scope, 'zoneKey'));
	const usedZones = new Set([undefined, ...taken.map(({labels}) => labelOf(labels, key))]);
	const inNewZone = choice.zones ? free.filter(({labels}) => !usedZones.has(labelOf(labels, key))) : [];
	const pool = inNewZone.length > 0 ? inNewZone : free;
	const workers = pool.filter((node) => !isControlPlane(node));
	const node = choice.random ? anyOf(stage, workers.length > 0 ? workers : pool) : ranked(stage, pool)[0];
	if (!node) {
		const flaws = others.map((node) => `${node.name} ${flawOf(node)}`);
		throw new UnmetNeedError(
			`There is no node to pick as $${variable}: ${listed(flaws) || 'none is left that matches'}.`,
			others.some((node) => rivalOn(stage, node)) ? rivalHint : tryElsewhere,
		);
	}

	return node;
}

async function takeNode(stage: RunState, host: Host, scope: Scope, turn: Turn): Promise<Node> {
	const {choice, variable, taken} = turn;
	const given = stage.bindings.given(scope, variable);
	if (given !== undefined) {
		const node = nodeNamed(stage.cluster.state, String(given));
		const flaw = taken.some(({name}) => name === node.name) ? 'is named twice' : unfitness(stage, scope, node);
		if (flaw) {
			throw new UnmetNeedError(`${node.name} ${flaw}.`, 'Name another node, or let the scenario pick.');
		}

		await claimNode(stage, host, node.name);
		return node;
	}

	// The nodes that are named further on are spoken for. A node lost to another run is no candidate the next time.
	const reserved = listOf(choice.as).map((name) => stage.bindings.given(scope, name));
	for (;;) {
		const node = choose(stage, scope, turn, reserved);
		if (stage.claimed.has(node.name) || (await host.claim(node.name))) {
			stage.claimed.add(node.name);
			return node;
		}

		reserved.push(node.name);
	}
}

/** Names each node's zone. Nodes that are not already in different zones get a label that nothing else uses. */
function nameZones(stage: RunState, scope: Scope, variables: readonly string[], nodes: readonly Node[]): Action[] {
	const {bindings, cluster} = stage;
	const key = String(bindings.get(scope, 'zoneKey'));
	const existing = unique(nodes.flatMap(({labels}) => labelOf(labels, key) ?? []));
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

function confine(stage: RunState, scope: Scope, picked: readonly Node[], size: number): void {
	const names = picked.map(({name}) => name);
	const spare = candidatesFor(stage, scope, {as: []}).filter(
		(node) => !names.includes(node.name) && !unfitness(stage, scope, node),
	);
	const byPreference = ranked(stage, spare).toSorted(
		(a, b) => Number(Boolean(rivalOn(stage, a))) - Number(Boolean(rivalOn(stage, b))),
	);
	stage.confinements.set(
		scope,
		[...names, ...byPreference.map(({name}) => name)].slice(0, Math.max(size, names.length)),
	);
}

function pickPod(stage: RunState, scope: Scope, choice: Choice): void {
	const [variable = ''] = listOf(choice.as);
	// By node first, as generated names differ from one run to the next and a seed should still mean the same.
	const pods = podsNamed(stage.cluster.state, choice, stage.script.namespace)
		.filter((pod) => isActive(pod) && pod.node)
		.toSorted((a, b) => compareText(`${a.node} ${a.name}`, `${b.node} ${b.name}`));
	const key = stage.bindings.given(scope, variable) ?? (choice.random ? anyOf(stage, pods) : pods[0])?.key;
	if (key === undefined) {
		throw new UnmetNeedError(`There is no running pod with ${choice.pods} to pick.`, 'Check its namespace and labels.');
	}

	stage.bindings.bind(scope, variable, key);
}

/** Binds a pick's variables. Resolves with the actions that the choice calls for. */
export async function pick(stage: RunState, host: Host, scope: Scope, choice: Choice): Promise<Action[]> {
	if (choice.pods !== undefined) {
		pickPod(stage, scope, choice);
		return [];
	}

	// A student's handout gives N1, N2 and N3 the nodes in order of name.
	const variables = listOf(choice.as);
	const picked = new Map<string, Node>();
	for (const variable of stage.script.isFollowing ? variables.toSorted(compareText) : variables) {
		const node = await takeNode(stage, host, scope, {choice, variable, taken: [...picked.values()]});
		stage.bindings.bind(scope, variable, node.name);
		picked.set(variable, node);
	}

	const taken = variables.flatMap((variable) => picked.get(variable) ?? []);
	if (choice.confine) {
		confine(stage, scope, taken, Number(choice.confine));
	}

	return choice.zones ? nameZones(stage, scope, choice.zones, taken) : [];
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
		throw new UnmetNeedError(`${on} has too little free ${resource} to take ${percent}% of.`, tryElsewhere);
	}

	bindings.bind(scope, as, bindings.given(scope, as) ?? formatAmount(resource, amount));
}
