import type {Sayable} from '../../base/message.ts';
import {prepare} from '../../maintenance/prepare.ts';
import {resolveAccepted} from '../../plan/accept.ts';
import {words} from '../../words/console/plan.ts';
import {say} from '../../words/say.ts';
import type {Session} from '../shell/session.ts';
import {faint} from '../text/theme.ts';
import {runRoll} from './roll.ts';
import {wavesView, type Row} from './waves.ts';

const askToAccept = async (session: Session, reason: Sayable) =>
	session.ask({
		title: words.acceptRisk,
		lines: [say(reason), faint(words.howToAccept)],
		field: {prompt: words.accept, check: (text) => resolveAccepted(session.cluster.state, [text])},
		choices: [{key: 'enter', label: words.planAgain}],
	});

async function showPlan(session: Session, nodes: readonly string[], accept: readonly string[]): Promise<void> {
	await session.tasks.start(words.planning, async ({signal, onProgress}) => {
		const maintenance = await prepare(session.cluster, {nodes, accept, signal, onProgress});
		const board = {plan: maintenance.plan, stages: new Map(), log: []};
		const choose = async (row: Row) => {
			if (row.blocked) {
				const risk = await askToAccept(session, row.blocked.reason);
				await (risk && showPlan(session, nodes, [...accept, risk]));
			} else {
				await runRoll(session, {maintenance});
			}
		};

		signal.throwIfAborted();
		session.show(wavesView(session, board, choose));
		session.tell(words.howToRun);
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
	const names = nodes.map(({name}) => name);
	await showPlan(session, names, []);
}
