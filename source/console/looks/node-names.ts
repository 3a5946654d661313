import {memoize} from '../../base/memo.ts';
import type {Node} from '../../api/records.ts';
import type {ClusterState} from '../../state/state.ts';
import {shortened} from '../text/line.ts';

/** Names up to this long are read at a glance, and stay whole where they fit. */
const glance = 20;

type Cut = (name: string) => string;

/** How many items all the lists start with, leaving each at least one. */
function sharedCount([first = [], ...others]: ReadonlyArray<readonly string[]>): number {
	const isShared = (index: number) => others.every((list) => index < list.length - 1 && list[index] === first[index]);
	return others.length > 0 ? first.findIndex((_, index) => index === first.length - 1 || !isShared(index)) : 0;
}

function sharedStart(names: readonly string[]): Cut {
	const parts = names.map((name) => name.split(/(?<=[-.])/));
	const {length} = (parts[0] ?? []).slice(0, sharedCount(parts)).join('');
	return (name) => (length > 1 ? `…${name.slice(length)}` : name);
}

function sharedEnd(names: readonly string[]): Cut {
	const parts = names.map((name) => name.split(/(?=[-.])/).toReversed());
	const {length} = (parts[0] ?? []).slice(0, sharedCount(parts)).join('');
	return (name) => (length > 1 ? `${name.slice(0, -length)}…` : name);
}

const withoutDomain: Cut = (name) => name.replace(/\.[a-z].*/, '');

/** Each cut is made only if the names are still too long, and kept only if they still differ. */
function shortNames(whole: readonly string[], width: number): readonly string[] {
	let names = whole;
	const cutTo = (most: number, cutFor: (names: readonly string[]) => Cut) => {
		if (names.some(({length}) => length > most)) {
			const cut = cutFor(names);
			const shorter = names.map((name) => cut(name));
			names = new Set(shorter).size === names.length ? shorter : names;
		}
	};

	for (const cutFor of [() => withoutDomain, sharedStart, sharedEnd]) {
		cutTo(Math.min(width, glance), cutFor);
	}

	// What is left differs in the middle, at either end, or both: the gap goes wherever it confuses no two.
	const kept = Math.min(width, 253) - 1;
	const heads = Array.from({length: kept + 1}, (_, head) => head);
	for (const head of heads.toSorted((a, b) => Math.abs(a - kept / 2) - Math.abs(b - kept / 2))) {
		const cut: Cut = (name) => `${name.slice(0, head)}…${name.slice(name.length - kept + head)}`;
		cutTo(width, () => (name) => (name.length > width ? cut(name) : name));
	}

	return names;
}

const namings = memoize((nodes: readonly Node[]) => ({
	longest: Math.max(0, ...nodes.map(({name}) => name.length)),
	byWidth: new Map<number, Map<string, string | undefined>>(),
}));

/** A node's name without what all the cluster's share. For reading only: whatever is typed or copied takes the whole. */
export function shortNodeName(state: ClusterState, name: string, width = Infinity): string {
	if (name.length <= Math.min(width, glance)) {
		return name;
	}

	const nodes = state.nodes();
	const {longest, byWidth} = namings(nodes);
	const room = Math.min(width, longest);
	if (longest > Math.min(width, glance) && !byWidth.has(room)) {
		const whole = nodes.map((node) => node.name);
		const short = shortNames(whole, room);
		byWidth.set(room, new Map(whole.map((each, index) => [each, short[index]])));
	}

	return shortened(byWidth.get(room)?.get(name) ?? name, width);
}
