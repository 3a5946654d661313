import {message, messageKey} from '../../base/message.ts';
import {
	Brakes,
	type Maintenance,
	type RollEvent,
	type RollOptions,
	type Setback,
	type Steering,
} from '../../maintenance/progress.ts';
import {runPlan} from '../../maintenance/runner.ts';
import {tallyOfPlan} from '../../maintenance/upgrade.ts';
import type {RollWait} from '../../maintenance/waits.ts';
import {withCanary} from '../../maintenance/waves.ts';
import {aboutNodes, eventLine, proposalBlocks, summaryBlocks, waitText} from '../../report/plan-run.ts';
import {upgradedText} from '../../report/upgrade.ts';
import {words} from '../../words/console/plan.ts';
import {words as rolling} from '../../words/report/plan-run.ts';
import {say} from '../../words/say.ts';
import {consoleQuestion} from '../actions/confirmation.ts';
import type {Session} from '../shell/session.ts';
import type {Task} from '../shell/tasks.ts';
import {drawn} from '../text/draw.ts';
import {faint} from '../text/theme.ts';
import {wavesOverlay, wavesView, type Board} from './waves.ts';

/** A plan to carry out, as `kubedrill plan --run` asks. */
export type PlanRequest = {
	readonly maintenance: Maintenance;
	readonly options?: RollOptions & Pick<Steering, 'policy' | 'brakes' | 'onSummary'>;
};

const logLength = 4;

// Capitals, since the question comes unasked and a key meant for the map must not answer it.
const decisions = [
	{key: 'R', decision: 'retry'},
	{key: 'K', decision: 'skip'},
] as const;

async function decide(session: Session, {nodes, reason}: Setback, signal: AbortSignal) {
	const question = {
		title: words.cannotGoOn(nodes),
		colour: 'red',
		lines: [say(reason)],
		pinned: [faint(words.staysCordoned)],
		choices: decisions.map(({key, decision}) => ({key, label: words.decisions[decision]})),
		escape: words.decisions.stop,
	} as const;
	const answer = await session.ask(question, signal);
	return decisions.find(({key}) => key === answer)?.decision ?? 'stop';
}

/** Holds the plan until the user says to go on. The rest of the console stays free meanwhile. */
async function awaitKey(task: Task, text: string): Promise<void> {
	task.signal.throwIfAborted();
	await new Promise<void>((resolve) => {
		task.proceed = resolve;
		task.report(text, task.share);
	});
	task.proceed = undefined;
	task.signal.throwIfAborted();
}

/** The first request to stop lets the commands end. A second offers to kill them, until `over` aborts. */
function connectBrakes(session: Session, task: Task, brakes: Brakes, over: AbortSignal): void {
	const {busyNodes, killer} = brakes;
	const offerToKill = async () => {
		const choices = [{key: 'K', label: words.kill}];
		const question = {title: rolling.kill([...busyNodes]), lines: [rolling.killWarning], choices, escape: words.letEnd};
		if (!session.dialog && (await session.ask({...question, colour: 'red'}, over))) {
			killer.abort();
		}
	};

	task.stopAfterWave = () => {
		brakes.isLastWave = true;
		session.tell(rolling.lastWave);
	};

	task.signal.addEventListener('abort', () => {
		if (busyNodes.size > 0) {
			task.insist = offerToKill;
			session.tell(rolling.lettingEnd([...busyNodes], session.isLeaving ? 'Ctrl-C' : 'x'));
		}
	});
}

/** Shows each node's stage on the map, from the first event on. */
function follow(session: Session, task: Task, board: Board) {
	const {cluster} = session;
	const noted = new Set<string>();
	let [wave, tally] = ['', tallyOfPlan(cluster, board.plan)];
	const report = () => {
		const done = [...board.stages.values()].filter((stage) => stage === 'done').length;
		// The board has the waits in full, and the task's line is all that other views show.
		const wait = session.view === task.view ? undefined : board.waits?.[0];
		const text = wait ?? [wave, tally && upgradedText(tally)].filter(Boolean).join('  ');
		task.report(task.proceed ? task.text : text, done / Math.max(1, board.stages.size));
	};

	const onWaits = (waits: readonly RollWait[]) => {
		board.waits = waits.map((wait) => aboutNodes(wait.nodes, waitText(wait, cluster.now())));
		for (const {nodes, pods = nodes, reason} of waits) {
			if (!noted.has(messageKey(reason))) {
				noted.add(messageKey(reason));
				session.tab.note('waiting', pods[0] ?? '', reason);
			}
		}

		report();
	};

	const onEvent = (event: RollEvent) => {
		if (!task.view) {
			task.isHidden = false;
			task.view = wavesView(session, board);
			session.show(task.view);
		}

		if (event.type === 'stage') {
			board.stages.set(event.node, event.stage);
		} else if (event.type === 'wave') {
			wave = words.waveOf(event.number, event.total);
			session.tab.note('wave', String(event.number), message('several', event.nodes));
		}

		tally = event.type === 'upgrade' ? event.tally : tally;
		board.log = [...board.log, event.type !== 'wait' && eventLine(event)].filter(Boolean).slice(-logLength);
		report();
	};

	return {onEvent, onWaits};
}

async function carryOut(session: Session, {maintenance, options: given}: PlanRequest, task: Task): Promise<void> {
	const options = {probing: session.settings.probing, ...given};
	const {cluster} = session;
	const {signal} = task;
	const {brakes = new Brakes()} = options;
	const plan = {...maintenance.plan, waves: withCanary(cluster.state, maintenance)};
	const board: Board = {plan, stages: new Map(), log: []};
	const confirmation = {
		title: words.question(plan.waves.flat().length),
		lines: drawn(proposalBlocks(cluster, maintenance, options)),
		pinned: [rolling.noWayBack],
		overlay: wavesOverlay(board, undefined),
	};
	const over = new AbortController();
	connectBrakes(session, task, brakes, over.signal);
	task.isHidden = true;
	const summary = await runPlan(cluster, maintenance, {
		...options,
		signal,
		brakes,
		policy: {...options.policy, isAlwaysAsking: true},
		question: consoleQuestion(session, confirmation, signal),
		...follow(session, task, board),
		decide: async (setback) => decide(session, setback, signal),
		awaitOperator: async (nodes) => awaitKey(task, words.yourTurn(nodes)),
	}).finally(() => {
		over.abort();
	});
	board.log = drawn(summaryBlocks(summary));
	session.tell(board.log[0]);
}

/** Has a plan confirmed once, and carries it out. */
export const runRoll = async (session: Session, request: PlanRequest) =>
	session.tasks.start('Plan', async (task) => carryOut(session, request, task), {isChange: true});
