// Kubernetes' version skew policy, for an upgrade that takes the control plane to a release and then some nodes.
import {isControlPlane} from '../../api/nodes.ts';
import type {Node} from '../../api/records.ts';
import {removedBetween} from '../../api/served.ts';
import {hasBuild} from '../../api/node-build.ts';
import {groupBy} from '../../base/collections.ts';
import {InputError} from '../../base/errors.ts';
import {message, type Message} from '../../base/message.ts';
import {blocked, unknown} from '../../forecast/checks/check.ts';
import type {Risk} from '../../forecast/types.ts';
import type {ClusterState} from '../../state/state.ts';

/** `text` has no `v` and no vendor's suffix. */
export type Target = {readonly text: string; readonly minor: number};

function versionIn(given: string): Target | undefined {
	const [, text, minor] = /^v?(1\.(\d{1,3})(?:\.\d+)?)(?:[-+][\w.+-]+)?$/i.exec(given.trim()) ?? [];
	return text ? {text, minor: Number(minor)} : undefined;
}

/** Reads `--to`. */
export function parseTarget(given: string): Target {
	const target = versionIn(given);
	if (!target) {
		throw new InputError(message('not-a-version', given));
	}

	return target;
}

const minorOf = ({kubeletVersion}: Node) => versionIn(kubeletVersion)?.minor;
const named = (minor: number) => `1.${minor}`;
const mostBehind = (kubelet: number) => (kubelet < 25 ? 2 : 3);

/** A dump has no word on its API server, and goes by its first node's version: the kubelets say more together. */
function serverOf(nodes: readonly Node[], stated: string): {minor: number; isInferred: boolean} {
	const minor = versionIn(stated)?.minor;
	if (minor !== undefined && stated !== nodes[0]?.kubeletVersion) {
		return {minor, isInferred: false};
	}

	const hosts = nodes.filter((node) => isControlPlane(node) && minorOf(node) !== undefined);
	const minors = (hosts.length > 0 ? hosts : nodes).flatMap((node) => minorOf(node) ?? []);
	return {minor: Math.max(...minors), isInferred: hosts.length === 0};
}

const byMinor = (nodes: readonly Node[]) =>
	[...groupBy(nodes, minorOf)].flatMap(([minor, group]) =>
		minor === undefined ? [] : {minor, names: group.map(({name}) => name)},
	);

function breachesOf(groups: ReturnType<typeof byMinor>, server: number): Message[] {
	return groups.flatMap(({minor, names}) => {
		if (minor > server) {
			return message('skew-newer', names, named(minor), named(server));
		}

		const most = mostBehind(minor);
		return server - minor > most ? message('skew-too-old', names, named(minor), named(server), most) : [];
	});
}

/** `chosen` are the nodes that the upgrade rolls, and `serverVersion` is what the cluster says of itself. */
export function skewOf(
	state: ClusterState,
	chosen: readonly Node[],
	to: Target,
	serverVersion = '',
): {risks: Risk[]; notes: Message[]} {
	const nodes = state.nodes();
	const unstated = nodes.filter((node) => minorOf(node) === undefined).map(({name}) => name);
	if (unstated.length === nodes.length) {
		return {risks: [unknown(['version-skew', message('skew-unseen')])], notes: []};
	}

	const {minor: server, isInferred} = serverOf(nodes, serverVersion);
	const isServerMoving = to.minor > server;
	const rolled = new Set(chosen.map(({name}) => name));
	const others = byMinor(nodes.filter(({name}) => !rolled.has(name)));
	const downgrades = byMinor(chosen).filter(({minor}) => minor > to.minor);
	const already = chosen.filter((node) => hasBuild(node, {kubelet: to.text})).length;
	const removed = removedBetween(server, to.minor);
	const faults = [
		...(to.minor > server + 1 ? [message('skew-skips-minor', named(server), named(to.minor), named(server + 1))] : []),
		...downgrades.map(({minor, names}) => message('skew-downgrade', names, named(minor), to.text)),
		// The control plane moves first, so even the nodes that will follow it must stand the gap.
		...(isServerMoving
			? breachesOf([...byMinor(chosen).filter(({minor}) => minor <= to.minor), ...others], to.minor)
			: breachesOf([{minor: to.minor, names: [...rolled]}], server)),
	];
	const notes = [
		isInferred && message('skew-inferred', named(server)),
		to.minor === server + 1 && message('skew-control-plane-first', named(server), named(to.minor)),
		// Where the control plane stays, the upgrade neither causes nor worsens these.
		...(isServerMoving ? [] : breachesOf(others, server)),
		already > 0 && message('skew-already', already, to.text),
		unstated.length > 0 && message('skew-unstated', unstated),
		removed.length > 0 && message('skew-removed-apis', named(to.minor), removed),
	];
	return {risks: faults.map((text) => blocked(['version-skew', text])), notes: notes.filter((note) => note !== false)};
}
