import {maxBy} from 'es-toolkit';
import {poolNameOf} from '../../api/node-pools.ts';
import {isControlPlane} from '../../api/nodes.ts';
import {isDaemon} from '../../api/pods.ts';
import type {Node} from '../../api/records.ts';
import {labelOf, matches, parseSelector} from '../../api/selector.ts';
import {groupBy} from '../../base/collections.ts';
import {memoize} from '../../base/memo.ts';
import {compareText} from '../../base/text.ts';
import type {ClusterState} from '../../state/state.ts';
import {ownSettingsOf, type OwnSettings} from './own-settings.ts';
import type {Platform, Signs} from './platform.ts';

export type Pool = OwnSettings & {readonly name: string; readonly nodes: readonly Node[]};

const selectorOf = memoize(({selector = ''}: Signs) => parseSelector(selector));

function shows(state: ClusterState, node: Node, signs: Signs): boolean {
	const {annotation, osImage = '', daemonSet} = signs;
	return (
		matches(selectorOf(signs), node.labels) &&
		(annotation === undefined || labelOf(node.annotations, annotation) !== undefined) &&
		(node.osImage ?? '').startsWith(osImage) &&
		(daemonSet === undefined ||
			state.podsOn(node.name).some((pod) => isDaemon(pod) && `-${pod.owner!.name}-`.includes(`-${daemonSet}-`)))
	);
}

/** A node that several know, such as one of a cloud's pools that also runs a reboot daemon, goes by their rank. */
const platformOf = (state: ClusterState, node: Node, platforms: readonly Platform[]): Platform | undefined =>
	maxBy(
		platforms.filter(({recognise}) => recognise && shows(state, node, recognise)),
		({recognise}) => recognise?.rank ?? 0,
	);

function poolOf(node: Node, {pool: {label = '', annotation = ''} = {}}: Platform): string {
	const names = [labelOf(node.labels, label), labelOf(node.annotations, annotation), poolNameOf(node)];
	return names.find(Boolean) ?? (isControlPlane(node) ? 'control-plane' : 'workers');
}

const placeOf = ({nodes}: Pool) => (nodes.some((node) => isControlPlane(node)) ? 0 : 1);

/**
 * The pools of these nodes, the control plane's first and then by name, each with its own platform. One that is `chosen`
 * takes every node.
 */
export function recognisePools(
	state: ClusterState,
	nodes: readonly Node[],
	platforms: readonly Platform[],
	chosen?: Platform,
): {pools: Pool[]; unrecognised: Node[]} {
	const byPlatform = groupBy(nodes, (node) => chosen ?? platformOf(state, node, platforms));
	const pools = [...byPlatform].flatMap(([platform, own]) =>
		platform
			? [...groupBy(own, (node) => poolOf(node, platform))].map(([name, nodes]) => ({
					name,
					nodes,
					...ownSettingsOf(state, platform, name, nodes),
				}))
			: [],
	);
	return {
		pools: pools.toSorted((a, b) => placeOf(a) - placeOf(b) || compareText(a.name, b.name)),
		unrecognised: byPlatform.get(undefined) ?? [],
	};
}
