import type {PodSpec, Taint} from '../../api/objects.ts';
import {isTolerated} from '../../api/taints.ts';
import {memoize} from '../../base/memo.ts';
import {loadOf} from '../../state/usage.ts';
import {matchesTerm} from '../node-selector.ts';
import type {Site, Subject} from '../subject.ts';
import {smallCluster} from '../ties.ts';

/** From 0 to 100 for each of the feasible nodes, or nothing where the rule has no bearing on the pod. */
export type Score = (subject: Subject, sites: readonly Site[]) => number[] | undefined;

function scaledToHighest(values: number[]): number[] {
	const highest = Math.max(...values);
	return highest === 0 ? values : values.map((value) => Math.floor((100 * value) / highest));
}

export const taints: Score = ({pod}, sites) => {
	const deters = (taint: Taint) => taint.effect === 'PreferNoSchedule' && !isTolerated(taint, pod.spec.tolerations);
	if (sites.every(({node}) => node.taints.length === 0)) {
		return sites.map(() => 100);
	}

	const counts = sites.map(({node}) => node.taints.reduce((count, taint) => count + Number(deters(taint)), 0));
	return scaledToHighest(counts).map((score) => 100 - score);
};

export const nodeAffinity: Score = ({pod}, sites) => {
	const terms = pod.spec.affinity?.nodeAffinity?.preferredDuringSchedulingIgnoredDuringExecution;
	return (
		terms &&
		scaledToHighest(
			sites.map(({node}) =>
				terms.reduce((sum, {weight, preference}) => sum + (matchesTerm(preference, node) ? weight : 0), 0),
			),
		)
	);
};

const percentFree = (requested: number, allocatable: number) =>
	requested >= allocatable ? 0 : Math.floor(((allocatable - requested) * 100) / allocatable);

export const freeResources: Score = ({pod}, sites) => {
	const {scoredCpu, scoredMemory} = loadOf(pod.spec);
	return sites.map(({node, usage}) => {
		const {cpu = 0, memory = 0} = node.allocatable;
		const sum = percentFree(usage.scoredCpu + scoredCpu, cpu) + percentFree(usage.scoredMemory + scoredMemory, memory);
		return cpu > 0 && memory > 0 ? Math.floor(sum / 2) : sum;
	});
};

/** Prefers a node whose processor and memory would be equally full. */
export const balance: Score = ({pod, dialect}, sites) => {
	const load = loadOf(pod.spec);
	if (load.cpu === 0 && load.memory === 0 && !dialect.alwaysScoresBalance) {
		return undefined;
	}

	return sites.map(({node, usage}) => {
		const {cpu = 0, memory = 0} = node.allocatable;
		const gap = Math.min(1, (usage.cpu + load.cpu) / cpu) - Math.min(1, (usage.memory + load.memory) / memory);
		return cpu > 0 && memory > 0 ? Math.floor((1 - Math.abs(gap / 2)) * 100) : 100;
	});
};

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
