import {InputError} from '../base/errors.ts';
import {parseCount, parseSize} from '../capacity/size.ts';
import {words} from '../words/report/resize.ts';
import {drainFlags, drainOptionsFrom} from './flags.ts';
import {defineForm} from './forecast-form.ts';
import {choosePool, selectorFlags} from './nodes.ts';
import {print, printResult} from './output.ts';
import {withProgress} from './progress.ts';
import {openCluster} from './source.ts';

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
		if (flags.nodes === undefined || (flags.selector === undefined && input.length === 0)) {
			throw new InputError(flags.nodes === undefined ? words.noCount : words.noPool);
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
