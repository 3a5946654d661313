import {resolveAccepted} from '../../plan/accept.ts';
import {prepare} from '../../maintenance/prepare.ts';
import type {Session} from '../shell/session.ts';
import {faint} from '../text/theme.ts';
import {MapListView} from './over-map.tsx';
import {runRoll} from './roll.ts';
import {waveListing, wavesOverlay, type Row} from './waves.ts';

async function askToAccept(session: Session, {blocked}: Row): Promise<string | undefined> {
	return session.ask({
		title: 'Accept a risk, and plan again',
		lines: [blocked?.reason, faint('Name a workload, as in shop/Deployment/web, or a cause from the brackets.')],
		field: {prompt: 'Accept:', check: (text) => resolveAccepted(session.cluster.state, [text])},
		choices: [{key: 'enter', label: 'plan again'}],
	});
}

async function showPlan(session: Session, nodes: readonly string[], accept: readonly string[]): Promise<void> {
	await session.tasks.start('Planning', async ({signal, onProgress}) => {
		const maintenance = await prepare(session.cluster, {nodes, accept, signal, onProgress});
		const board = {plan: maintenance.plan, stages: new Map(), log: []};
		const choose = async (row: Row) => {
			if (row.blocked) {
				const risk = await askToAccept(session, row);
				await (risk && showPlan(session, nodes, [...accept, risk]));
			} else if (session.cluster.identity.isReadonly) {
				session.tell('This console is read-only. T opens a twin, where P plans and Enter runs.');
			} else {
				await runRoll(session, {maintenance});
			}
		};

		signal.throwIfAborted();
		session.show(new MapListView(waveListing(board, choose), session.map, (row) => wavesOverlay(board, row)));
		session.tell('Enter on a wave runs the plan. On a node that is left out, it accepts a risk.');
	});
}

/** Plans the marked nodes, or else those on the map. If a plan is being carried out, goes back to it. */
export async function openPlan(session: Session): Promise<void> {
	const {marked, filter, cluster, tasks} = session;
	const running = tasks.running.find(({view}) => view)?.view;
	if (running) {
		session.show(running);
		return;
	}

	await cluster.loaded();
	const nodes =
		marked.size > 0 ? cluster.state.nodes().filter(({name}) => marked.has(name)) : filter.nodes(cluster.state);
	await showPlan(
		session,
		nodes.map(({name}) => name),
		[],
	);
}
