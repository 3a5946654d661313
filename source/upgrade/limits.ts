import {sumBy} from 'es-toolkit';
import {karpenterPoolLabel} from '../api/node-pools.ts';
import {formatAmount, parseResources} from '../api/quantity.ts';
import type {Node} from '../api/records.ts';
import {unique} from '../base/collections.ts';
import {message} from '../base/message.ts';
import {unknown} from '../forecast/checks/check.ts';
import type {Risk} from '../forecast/types.ts';
import type {Play} from './play-state.ts';

const amountIn = ({capacity, allocatable}: Node, resource: string) =>
	resource === 'nodes' ? 1 : (capacity?.[resource] ?? allocatable[resource] ?? 0);

/** A pool that has no room for one more node goes on only where the pods fit on others, or on a smaller machine. */
export const poolsAtLimit = ({origin, emptied}: Play): Risk[] =>
	unique(emptied.map(({roll}) => roll)).flatMap(({name, platform: {settingsFrom}}) => {
		const limits = parseResources(settingsFrom && origin.get(settingsFrom, name)?.spec.limits);
		const own = origin.nodes().filter(({labels}) => labels[karpenterPoolLabel] === name);
		const needed = (resource: string) => sumBy([...own, ...own.slice(0, 1)], (node) => amountIn(node, resource));
		const [resource, most = 0] = Object.entries(limits).find(([each, limit]) => needed(each) > limit) ?? [];
		return resource
			? unknown(['no-room', message('pool-at-limit', name, `${resource}=${formatAmount(resource, most)}`)])
			: [];
	});
