// What a new machine lacks of the one that it replaces.
import {omit} from 'es-toolkit';
import {handLabelled} from '../api/hand-labels.ts';
import {idOf} from '../api/kinds.ts';
import {hostnameLabel} from '../api/nodes.ts';
import {claimsOf, isActive, isDaemon} from '../api/pods.ts';
import type {RecordOf} from '../api/records.ts';
import {labelOf} from '../api/selector.ts';
import {groupBy, unique} from '../base/collections.ts';
import {message} from '../base/message.ts';
import {degraded, unknown} from '../forecast/checks/check.ts';
import {about, keysOf, podsIn} from '../forecast/touched.ts';
import type {Risk} from '../forecast/types.ts';
import {fitsNodeAffinity} from '../placement/node-selector.ts';
import type {Play} from './play-state.ts';

/** The nodes that a volume is on, if it names them one by one. */
function hostsOf({spec}: RecordOf<'PersistentVolume'>, byHostname: ReadonlyMap<string, string>): string[] {
	const hosts = (spec.nodeAffinity?.required?.nodeSelectorTerms ?? []).map(
		({matchExpressions = [], matchFields = []}) =>
			[...matchExpressions, ...matchFields]
				.filter(({operator}) => operator === 'In')
				.map(({values = []}) => values.map((value) => byHostname.get(value)))
				.find((names) => names.length > 0 && !names.includes(undefined)),
	);
	return hosts.includes(undefined) ? [] : (hosts.flat() as string[]);
}

/** A local volume goes with its machine, whether or not a pod has it mounted. */
export function lostVolumes({origin, steps}: Play): Risk[] {
	const removed = steps.flatMap(({what, nodes}) => (what === 'remove' ? nodes : []));
	const byHostname = new Map(
		removed.flatMap((name) =>
			[name, origin.get('Node', name)?.labels[hostnameLabel] ?? name].map((host) => [host, name]),
		),
	);
	const lost = origin.all('PersistentVolumeClaim').flatMap((claim) => {
		const volume = origin.get('PersistentVolume', claim.spec.volumeName ?? '');
		const hosts = volume ? hostsOf(volume, byHostname) : [];
		const users = hosts.flatMap((name) => origin.podsOn(name));
		const pod = users.find((each) => each.namespace === claim.namespace && claimsOf(each).includes(claim.name));
		// An ephemeral volume would have gone with its pod anyway.
		return hosts.length > 0 && claim.owner?.kind !== 'Pod' ? {claim, hosts, pod} : [];
	});
	return [...groupBy(lost, ({claim, pod}) => pod?.workload ?? idOf(claim))].map(([workload, own]) => {
		const text = message(
			'local-volumes-lost',
			keysOf(own.map(({claim}) => claim)),
			unique(own.flatMap(({hosts}) => hosts)),
		);
		return degraded(
			['host-data', text],
			about(
				workload,
				own.flatMap(({pod}) => pod ?? []),
			),
		);
	});
}

/** The play gives a new node every label of the old one. A pod that needs one which was set by hand may find none. */
export function lostLabels({origin, emptied}: Play): Risk[] {
	const replaced = new Set(emptied.map(({node}) => node));
	// Where the nodes name no pool, or its settings let it make unlike ones, nothing shows what a template holds.
	const needs = unique(emptied.map(({roll}) => roll))
		.filter(({platform}) => platform.method === 'replace' && !platform.settingsFrom)
		.flatMap(({name, platform: {pool: {label = '', annotation = ''} = {}}}) =>
			handLabelled(
				origin
					.nodes()
					.filter((node) => (labelOf(node.labels, label) ?? labelOf(node.annotations, annotation)) === name),
			),
		)
		.filter(({node}) => replaced.has(node.name))
		.flatMap(({node, keys}) =>
			origin.podsOn(node.name).flatMap((pod) => {
				const isNeeded = (key: string) => !fitsNodeAffinity(pod.spec, {...node, labels: omit(node.labels, [key])});
				const key =
					isActive(pod) && !isDaemon(pod) && fitsNodeAffinity(pod.spec, node) && keys.find((each) => isNeeded(each));
				return key ? {pod, key} : [];
			}),
		);
	return [...groupBy(needs, ({pod}) => pod.workload)].map(([workload, own]) => {
		const text = message('label-may-be-lost', workload, own[0]!.key, unique(own.map(({pod}) => pod.node!)));
		return unknown(['placement-rules', text], about(workload, podsIn(own)));
	});
}
