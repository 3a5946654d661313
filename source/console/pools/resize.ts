import {poolNameOf} from '../../api/node-pools.ts';
import {forecastResize} from '../../capacity/resize.ts';
import {parseCount, parseSize} from '../../capacity/size.ts';
import {poolsOf} from '../../plan/pools.ts';
import {resizeBlocks, resizeTitle, smallestBlock} from '../../report/resize.ts';
import {words as reportWords} from '../../words/report/forecast.ts';
import {words} from '../../words/report/resize.ts';
import {openDocument} from '../components/document.tsx';
import {askForm} from '../shell/form.ts';
import type {Session} from '../shell/session.ts';
import {drawn} from '../text/draw.ts';

/** The marked nodes, or else the pool of the one under the cursor. */
function chosenPool({marked, cluster: {state}, target: {node}}: Session) {
	const all = state.nodes().map(({name}) => name);
	const nodes =
		marked.size > 0
			? all.filter((name) => marked.has(name))
			: (poolsOf(state, all).find((pool) => node && pool.nodes.includes(node.name))?.nodes ?? []);
	return {nodes, name: (marked.size === 0 && node && poolNameOf(node)) || reportWords.listed(nodes, 2)};
}

const sizeRow = (label: string, resource: 'cpu' | 'memory' | 'pods') => ({
	label,
	hint: words.sameMachines,
	check: (text: string) => parseSize({[resource]: text || undefined}),
});

export async function openResize(session: Session): Promise<void> {
	const {cluster, settings, tasks} = session;
	const {nodes, name} = chosenPool(session);
	const wanted = await askForm(session, {
		title: words.formTitle(name, nodes.length),
		rows: {
			count: {label: words.rows.nodes, check: parseCount},
			cpu: sizeRow(words.rows.cpu, 'cpu'),
			memory: sizeRow(words.rows.memory, 'memory'),
			pods: sizeRow(words.rows.maxPods, 'pods'),
		},
		build: ({count, cpu, memory, pods}) => ({
			count: parseCount(count),
			size: parseSize({cpu: cpu || undefined, memory: memory || undefined, pods: pods || undefined}),
		}),
	});
	if (wanted) {
		await tasks.start(words.resizing, async ({signal, onProgress}) => {
			const resize = await forecastResize(cluster, {...wanted, nodes, drain: settings.drain, signal, onProgress});
			const lines = drawn(resizeBlocks(resize));
			openDocument(session, {name: 'resize', title: resizeTitle(name, resize), parts: () => lines});
			lines.push(...drawn([smallestBlock(resize, await resize.smallest(onProgress))]));
		});
	}
}
