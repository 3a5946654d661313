// A student who takes a step on another node than the one that was picked has made the pick.
import type {Node} from '../../api/records.ts';
import {showsOn} from '../play/effects.ts';
import {chainOf} from '../scope.ts';
import {variablesSetBy} from '../step-rules.ts';
import type {Exercise} from './exercise.ts';

/** The next step on a node, if this change is that step on another. A node that has had a step keeps its part. */
function swapFor(exercises: readonly Exercise[], before: Node, after: Node) {
	const deeds = exercises.flatMap(({deeds, inScope}) =>
		deeds.flatMap(({action, isSeen}) => ('nodes' in action ? {action, isSeen, inScope} : [])),
	);
	const next = deeds.find(({isSeen}) => !isSeen);
	const [picked, ...others] = next?.action.nodes ?? [];
	if (!next || picked === undefined || picked === after.name || others.length > 0) {
		return undefined;
	}

	const settled = new Set(
		deeds.flatMap(({action, isSeen, inScope}) => (isSeen && inScope.scope === next.inScope.scope ? action.nodes : [])),
	);
	const isFree = !settled.has(picked) && !settled.has(after.name);
	return isFree && showsOn(after, next.action) && !showsOn(before, next.action) ? {...next, picked} : undefined;
}

/** Returns whether any variable has changed its node. Those of `--set` never do. */
export function recast(exercises: readonly Exercise[], before: Node, after: Node): boolean {
	const swap = swapFor(exercises, before, after);
	if (!swap) {
		return false;
	}

	const {bindings, scope, values} = swap.inScope;
	const swaps = new Map([
		[swap.picked, after.name],
		[after.name, swap.picked],
	]);
	const variables = new Set(exercises.flatMap(({inScope}) => variablesSetBy(inScope.written ?? {})));
	const changes = chainOf(scope).flatMap((each) =>
		[...variables].flatMap((name) => {
			const node = swaps.get(String(bindings.get(each, name)));
			return node === undefined ? [] : {each, name, node};
		}),
	);
	if (changes.some(({name}) => Object.hasOwn(values, name))) {
		return false;
	}

	for (const {each, name, node} of changes) {
		bindings.bind(each, name, node);
	}

	return changes.length > 0;
}
