import {compact, uniq} from 'es-toolkit';
import {poolNameOf} from '../api/node-pools.ts';
import {InputError} from '../base/errors.ts';
import {parseCount, parseSize} from '../capacity/size.ts';
import type {ClusterState} from '../state/state.ts';
import {words} from '../words/report/resize.ts';
import {drainFlags, drainOptionsFrom} from './flags.ts';
import {defineForm} from './forecast-form.ts';
import {chooseNodes, selectorFlags} from './nodes.ts';
import {print, printResult} from './output.ts';
import {withProgress} from './report.ts';
import {openCluster} from './source.ts';

/** A pool's name will do for a selector, as platforms keep it under different labels. */
function choosePool(input: readonly string[], selector: string | undefined) {
	const choose = chooseNodes(input, selector);
	const name = selector ?? (input.length === 1 ? input[0] : undefined);
	return (state: ClusterState) => {
		const named = state.nodes().filter((node) => name !== undefined && poolNameOf(node) === name);
		try {
			return named.length > 0 ? named.map((node) => node.name) : choose(state);
		} catch (error) {
			const pools = compact(uniq(state.nodes().map((node) => poolNameOf(node))));
			throw error instanceof InputError && pools.length > 0 ? new InputError(error.text, words.pools(pools)) : error;
		}
	};
}

export default defineForm({
	usage: 'forecast resize -l POOL --nodes N [--cpu C --memory M]',
	example: 'forecast resize -l pool=general --nodes 3 --cpu 16 --memory 64Gi',
	flags: {
		...selectorFlags,
		...drainFlags,
		nodes: {value: 'N', description: words.flags.nodes},
		cpu: {value: 'C', description: words.flags.cpu},
		memory: {value: 'M', description: words.flags.memory},
		maxPods: {value: 'N', description: words.flags.maxPods},
	},
	async run({input, flags, signal}) {
		if (flags.nodes === undefined) {
			throw new InputError(words.noCount);
		}

		const choose = choosePool(input, flags.selector);
		const size = parseSize({cpu: flags.cpu, memory: flags.memory, pods: flags.maxPods});
		const options = {count: parseCount(flags.nodes), size, drain: drainOptionsFrom(flags), signal};
		const [{forecastResize}, report, {headingBlocks}] = await Promise.all([
			import('../capacity/resize.ts'),
			import('../report/resize.ts'),
			import('../report/forecast.ts'),
		]);
		const cluster = await openCluster(flags, {signal});
		const nodes = choose(cluster.state);
		const resize = await withProgress(async (onProgress) => forecastResize(cluster, {...options, nodes, onProgress}));
		if (flags.output !== 'json') {
			const title = report.resizeTitle(flags.selector ?? input.join(', '), resize);
			print([...headingBlocks(title, cluster), ...report.resizeBlocks(resize)]);
		}

		const smallest = await withProgress(resize.smallest);
		const json = {...report.resizeJson(resize, smallest), basis: cluster.identity.basis};
		printResult(flags.output, json, () => [report.smallestBlock(resize, smallest)]);
		return resize.forecast.verdict === 'safe' ? 0 : 1;
	},
});
