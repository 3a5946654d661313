import {isSurgeFix} from '../../audit/fixes/surge.ts';
import type {Sayable} from '../../base/message.ts';
import type {DrainOptions} from '../../operations/action.ts';
import {prepare} from '../../maintenance/prepare.ts';
import {resolveAccepted} from '../../plan/accept.ts';
import {words} from '../../words/console/plan.ts';
import {say} from '../../words/say.ts';
import {fixLines} from '../forecasts/fixes.ts';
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

/** Resolves with `s` to surge, `enter` to accept a risk instead, and nothing to go back. */
async function askToSurge(session: Session, {reason, fixes}: NonNullable<Row['blocked']>) {
	const surge = fixes.find((fix) => isSurgeFix(fix));
	const choices = [
		{key: 's', label: words.withSurge},
		{key: 'enter', label: words.orAccept},
	];
	return surge
		? session.ask({title: words.surge, lines: [say(reason), '', ...fixLines([{...surge, commands: []}])], choices})
		: 'enter';
}

async function showPlan(
	session: Session,
	nodes: readonly string[],
	accept: readonly string[],
	drain?: DrainOptions,
): Promise<void> {
	await session.tasks.start(words.planning, async ({signal, onProgress}) => {
		const maintenance = await prepare(session.cluster, {nodes, accept, drain, signal, onProgress});
		const board = {plan: maintenance.plan, stages: new Map(), log: []};
		const choose = async (row: Row) => {
			if (row.blocked) {
				const answer = await askToSurge(session, row.blocked);
				const risk = answer === 'enter' && (await askToAccept(session, row.blocked.reason));
				await (risk && showPlan(session, nodes, [...accept, risk], drain));
				await (answer === 's' && showPlan(session, nodes, accept, {...drain, surge: true}));
			} else {
				await runRoll(session, {maintenance});
			}
		};

		signal.throwIfAborted();
		session.show(Object.assign(wavesView(session, board, choose), {subject: {plan: board.plan}}));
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
	await showPlan(session, names, [], session.settings.drain);
}
