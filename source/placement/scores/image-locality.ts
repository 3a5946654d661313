import type {PodSpec} from '../../api/objects.ts';
import {memoize} from '../../base/memo.ts';
import {smallCluster} from '../ties.ts';
import type {Score} from './score.ts';

const leastBytes = 23 * 1024 ** 2;
const mostBytesPerContainer = 1000 * 1024 ** 2;

const imagesOf = memoize(({initContainers = [], containers}: PodSpec) =>
	[...initContainers, ...containers].map(({image = ''}) => (/:[^\/]*$/v.test(image) ? image : `${image}:latest`)),
);

export const imageLocality: Score = ({state, pod}, sites) => {
	const images = imagesOf(pod.spec);
	// In a large cluster the nodes at hand stand for the rest.
	const nodes = state.count('Node') > smallCluster ? sites.map(({node}) => node) : state.nodes();
	// A rare image counts for less, or its few nodes would draw every replica.
	const held = images
		.map((image) => ({image, share: nodes.filter((node) => node.images[image]).length / nodes.length}))
		.filter(({share}) => share > 0);
	if (held.length === 0) {
		return undefined;
	}

	const mostBytes = mostBytesPerContainer * images.length;
	return sites.map(({node}) => {
		const bytes = held.reduce((sum, {image, share}) => sum + Math.floor((node.images[image] ?? 0) * share), 0);
		return Math.floor((100 * Math.max(0, Math.min(bytes, mostBytes) - leastBytes)) / (mostBytes - leastBytes));
	});
};
