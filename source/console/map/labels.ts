import {isPoolLabel} from '../../api/node-pools.ts';
import {hostnameLabel} from '../../api/nodes.ts';
import type {PodSpec} from '../../api/objects.ts';
import type {Node, Pod} from '../../api/records.ts';
import {labelOf} from '../../api/selector.ts';
import {unique} from '../../base/collections.ts';
import {memoize} from '../../base/memo.ts';
import {journalOn} from '../../operations/journal-format.ts';
import type {Scene} from '../shell/scene.ts';
import {line, type Line} from '../text/line.ts';
import {accent, bold} from '../text/theme.ts';

const keysInSpec = memoize(({nodeSelector = {}, affinity = {}, topologySpreadConstraints = []}: PodSpec) => {
	const {nodeAffinity, podAffinity, podAntiAffinity} = affinity;
	const nodeTerms = [
		...(nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? []),
		...(nodeAffinity?.preferredDuringSchedulingIgnoredDuringExecution ?? []).map(({preference}) => preference),
	];
	const podTerms = [podAffinity, podAntiAffinity].flatMap((rules) => [
		...(rules?.requiredDuringSchedulingIgnoredDuringExecution ?? []),
		...(rules?.preferredDuringSchedulingIgnoredDuringExecution ?? []).map(({podAffinityTerm}) => podAffinityTerm),
	]);
	return [
		...Object.keys(nodeSelector),
		...nodeTerms.flatMap(({matchExpressions = []}) => matchExpressions.map(({key}) => key)),
		...[...podTerms, ...topologySpreadConstraints].map(({topologyKey}) => topologyKey),
	];
});

/** A card already gives the name, the roles and the pool, and nearly every chart selects the system. */
const isTelling = (key: string) =>
	key !== hostnameLabel && !isPoolLabel(key) && !/^node-role\.|^(beta\.)?kubernetes\.io\/(os|arch)$/.test(key);

const keysSelectedBy = memoize((pods: readonly Pod[]) =>
	unique(pods.flatMap((pod) => keysInSpec(pod.spec))).filter((key) => isTelling(key)),
);

const keysSetOn = (node: Node) => journalOn(node).changes.flatMap((one) => (one.field === 'label' ? one.key : []));

/** The labels that matter now: a scenario's, those that kubedrill set, and those that pods here or waiting choose by. */
export function labelKeysFor(nodes: readonly Node[], {state, filter, labelKeys = [], groupKey}: Scene): string[] {
	const hosts = ['', ...nodes.map(({name}) => name)];
	return unique([
		...labelKeys.filter((key) => key !== hostnameLabel),
		...nodes.flatMap((node) => keysSetOn(node)),
		...hosts.flatMap((name) => keysSelectedBy(filter.podsOn(state, name))),
	]).filter((key) => key !== groupKey);
}

/** `disk=ssd`, for each of these keys that the node has. A prefix is left out where the label would not fit. */
export const labelsOn = ({labels}: Node, keys: readonly string[], width: number): Line[] =>
	keys.flatMap((key) => {
		const value = labelOf(labels, key);
		const shown = `${key}=${value}`.length > Math.min(width, 32) ? key.slice(key.indexOf('/') + 1) : key;
		return value === undefined ? [] : [line(accent(`${shown}=`), bold(accent(value)))];
	});
