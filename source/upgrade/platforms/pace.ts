import type {Amount, Platform} from './platform.ts';

/** In nodes. `unavailable` is how far below its size the pool may fall. */
export type Pace = {readonly surge: number; readonly unavailable: number; readonly atOnce: number};

export type Given = {readonly maxSurge?: Amount; readonly maxUnavailable?: Amount};

export const isAmount = (text: string): boolean => /^(\d{1,6}|(100|\d{1,2})%)$/.test(text);

export function countOf(amount: Amount, nodes: number, round: (share: number) => number): number {
	const text = String(amount);
	return text.endsWith('%') ? round((Number(text.slice(0, -1)) * nodes) / 100) : Number(text);
}

/** Whether it takes as many nodes at once as its surge and its unavailable together. */
export const addsUp = ({method, atOnce}: Platform): boolean => method === 'replace' && atOnce !== 'unavailable';

/** What a platform's settings, or those given in their place, come to for one pool. At least one node always moves. */
export function paceOf(platform: Platform, {nodes, zones}: {nodes: number; zones: number}, given: Given = {}): Pace {
	const round = platform.roundUnavailable === 'up' ? Math.ceil : Math.floor;
	const maxUnavailable = countOf(given.maxUnavailable ?? platform.maxUnavailable, nodes, round);
	const maxSurge = countOf(given.maxSurge ?? platform.maxSurge, nodes, Math.ceil);
	const isReplacing = platform.method === 'replace';
	const isSum = addsUp(platform);
	const batch = Math.min(nodes, Math.max(1, maxUnavailable || (isReplacing ? 0 : maxSurge)));
	const ahead = isReplacing && !isSum ? batch : 0;
	const least = given.maxSurge === undefined ? Math.max((platform.surgePerZone ?? 0) * zones, ahead) : 0;
	const surge = Math.min(nodes, Math.max(maxSurge, least));
	const atOnce = isSum ? Math.min(nodes, Math.max(1, surge + maxUnavailable)) : batch;
	return {surge, unavailable: Math.max(0, atOnce - surge), atOnce};
}
