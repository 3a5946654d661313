import {loadOf} from '../../state/usage.ts';
import type {Score} from './score.ts';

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
