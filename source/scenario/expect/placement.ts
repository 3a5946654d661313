// Claims about where pods are.
import {compact, uniq} from 'es-toolkit';
import {hostnameLabel, isSchedulable} from '../../api/nodes.ts';
import {isActive} from '../../api/pods.ts';
import type {Pod} from '../../api/records.ts';
import {labelOf} from '../../api/selector.ts';
import {compareText} from '../../base/text.ts';
import type {PodClaim} from '../schema/expectation.ts';
import {podsNamed} from '../targets.ts';
import {listOf} from '../variables.ts';
import {message, type Message} from '../../base/message.ts';
import {groupBy} from '../../base/collections.ts';
import {isWithin, type Observation, type Scene} from './observation.ts';

const domainOf = ({state}: Scene, node: string | undefined, key = hostnameLabel) =>
	labelOf(state.get('Node', node ?? '')?.labels ?? {}, key);

function distribution(pods: readonly Pod[], placeOf: (pod: Pod) => string | undefined): Message {
	const places = [...groupBy(pods, placeOf)]
		.toSorted(([a = ''], [b = '']) => compareText(a, b))
		.map(([place, there]) => message('saw-place', there.length, place));
	return message('saw-places', places);
}

function observeSpread({by, maxSkew, counts}: NonNullable<PodClaim['spread']>, placed: Pod[], scene: Scene) {
	const placeOf = (pod: Pod) => domainOf(scene, pod.node, by);
	const byDomain = groupBy(placed, placeOf);
	const {state, confinement} = scene;
	const usable = state.nodes().filter((node) => isSchedulable(node) && (confinement?.includes(node.name) ?? true));
	const open = compact(usable.map(({name}) => domainOf(scene, name, by)));
	const sizes = uniq([...byDomain.keys(), ...open]).map((domain) => byDomain.get(domain)?.length ?? 0);
	const shape = (numbers: number[]) => String(numbers.filter(Boolean).toSorted((a, b) => a - b));
	const isEven = maxSkew === undefined || Math.max(...sizes) - Math.min(...sizes) <= maxSkew;
	return {
		holds: placed.length > 0 && !byDomain.has(undefined) && isEven && (!counts || shape(counts) === shape(sizes)),
		saw: distribution(placed, placeOf),
	};
}

function observeBeside({beside, namespace}: PodClaim, placed: Pod[], scene: Scene): Observation {
	const placeOf = (pod: Pod) => domainOf(scene, pod.node, beside?.by);
	const named = podsNamed(scene.state, {pods: beside?.pods, namespace}, scene.namespace);
	const others = named.filter((pod) => isActive(pod) && placeOf(pod) !== undefined);
	const domains = new Set(others.map((pod) => placeOf(pod)));
	return {
		holds: placed.length > 0 && placed.every((pod) => domains.has(placeOf(pod))),
		saw: message('saw-beside', distribution(placed, placeOf), distribution(others, placeOf)),
	};
}

export function observePlacement(claim: PodClaim, pods: Pod[], scene: Scene): Array<Observation | undefined> {
	const {on, onlyOn, notOn, nodeCount, spread, beside} = claim;
	const placed = pods.filter((pod) => pod.node);
	const hosts = uniq(placed.flatMap((pod) => pod.node ?? []));
	const where = (asked: unknown, holds: boolean) =>
		asked === undefined ? undefined : {holds, saw: distribution(placed, (pod) => pod.node)};
	return [
		where(on, hosts.length > 0 && hosts.every((host) => listOf(on).includes(host))),
		where(
			onlyOn,
			hosts.every((host) => listOf(onlyOn).includes(host)),
		),
		where(notOn, !hosts.some((host) => listOf(notOn).includes(host))),
		where(nodeCount, isWithin(nodeCount ?? 0, hosts.length)),
		spread && observeSpread(spread, placed, scene),
		beside && observeBeside(claim, placed, scene),
	];
}
