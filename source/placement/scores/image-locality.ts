import type {PodSpec} from '../../model/api.ts';
import {memoize} from '../../model/memo.ts';
import type {Node} from '../../model/records.ts';
import type {Score} from './score.ts';

const leastBytes = 23 * 1024 ** 2;
const mostBytesPerContainer = 1000 * 1024 ** 2;

const imagesOf = memoize(({initContainers = [], containers}: PodSpec) =>
	[...initContainers, ...containers].map(({image = ''}) => (/:[^\/]*$/v.test(image) ? image : `${image}:latest`)),
);

const shareCache = memoize((_nodes: readonly Node[]) => new Map<string, number>());

/** A rare image counts for less, or its few nodes would draw every replica. */
function shareHolding(nodes: readonly Node[], image: string): number {
	const shares = shareCache(nodes);
	const share = shares.get(image) ?? nodes.filter((node) => node.images[image] !== undefined).length / nodes.length;
	shares.set(image, share);
	return share;
}

export const imageLocality: Score = ({state, pod}, sites) => {
	const images = imagesOf(pod.spec);
	const mostBytes = mostBytesPerContainer * images.length;
	return sites.map(({node}) => {
		let bytes = 0;
		for (const image of images) {
			const size = node.images[image];
			bytes += size ? Math.floor(size * shareHolding(state.nodes(), image)) : 0;
		}

		return bytes > leastBytes
			? Math.floor((100 * (Math.min(bytes, mostBytes) - leastBytes)) / (mostBytes - leastBytes))
			: 0;
	});
};
