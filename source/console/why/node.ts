import type {Node} from '../../api/records.ts';
import {cordonOf} from '../../audit/stuck/cordon.ts';
import {explainDrain} from '../../audit/stuck/index.ts';
import {nodeBlocks, type NodeAnswer} from '../../report/why-node.ts';
import {words} from '../../words/report/why.ts';
import {openDocument} from '../components/document.tsx';
import type {Scene} from '../shell/scene.ts';
import type {Session} from '../shell/session.ts';
import {drawn} from '../text/draw.ts';
import {bold} from '../text/theme.ts';

const refreshTime = 2000;

/** Explains a node's drain, and keeps the answer up to date for as long as it is on screen. */
export async function openNodeWhy(session: Session, opened: Node): Promise<void> {
	const cluster = session.tab.shown;
	const title = words.title(opened.name);
	const nodeIn = ({state}: Pick<Scene, 'state'>) => state.get('Node', opened.name);
	let refreshAt = 0;
	async function ask(signal?: AbortSignal): Promise<NodeAnswer> {
		const start = Date.now();
		const node = nodeIn(cluster) ?? opened;
		refreshAt = Infinity;
		try {
			const remaining = await explainDrain(cluster, node.name, {signal, isProving: true});
			return {node, cordon: await cordonOf(cluster, node), remaining};
		} finally {
			refreshAt = Date.now() + Math.max(refreshTime, 10 * (Date.now() - start));
		}
	}

	const first = await session.tasks.start(title, async ({signal}) => ask(signal));
	if (!first) {
		return;
	}

	let answer = first;
	async function refresh(): Promise<void> {
		// The last answer stands until there is a newer one.
		answer = await ask().catch(() => answer);
		session.frames.soon();
	}

	openDocument(session, {
		name: 'why',
		title,
		target: (scene) => ({node: nodeIn(scene)}),
		parts(scene) {
			if (Date.now() >= refreshAt) {
				void refresh();
			}

			const [summary, ...rest] = nodeBlocks(answer, scene.clock());
			return [bold(summary), ...drawn(rest)];
		},
	});
}
