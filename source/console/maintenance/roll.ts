import {eventLine, proposalLines, summaryLines} from '../../report/plan-run.ts';
import type {Decision, Maintenance, RollEvent, RollOptions, RollSummary, Setback} from '../../maintenance/progress.ts';
import {runPlan, withCanary} from '../../maintenance/runner.ts';
import {counted, listed} from '../../base/text.ts';
import {confirm, yes} from '../actions/confirmation.ts';
import type {Session} from '../shell/session.ts';
import type {Task} from '../shell/tasks.ts';
import {coloured} from '../text/report.ts';
import {faint} from '../text/theme.ts';
import {MapListView} from './over-map.tsx';
import {waveListing, wavesOverlay, type Board} from './waves.ts';

/** A plan to carry out, as `kubedrill plan --run` asks. */
export type PlanRequest = {
	readonly maintenance: Maintenance;
	readonly options?: RollOptions;
	readonly yes?: boolean;
	readonly onSummary?: (summary: RollSummary) => void;
};

const logLength = 4;

// Capitals, since the question comes unasked and a key meant for the map must not answer it.
const decisions = new Map<string, Decision>([
	['R', 'retry'],
	['K', 'skip'],
]);

async function decide(session: Session, {nodes, reason}: Setback, signal: AbortSignal): Promise<Decision> {
	const question = {
		title: `${listed(nodes) || 'The plan'} cannot go on`,
		colour: 'red',
		lines: [reason],
		pinned: [faint('What was cordoned stays so. A plan that is stopped can be resumed.')],
		choices: [...decisions].map(([key, label]) => ({key, label})),
		escape: 'stop',
	} as const;
	return decisions.get((await session.ask(question, signal)) ?? '') ?? 'stop';
}

async function carryOut(
	session: Session,
	{maintenance, options = {}, onSummary}: PlanRequest,
	board: Board,
	task: Task,
) {
	const {stage} = session;
	const {signal} = task;
	let wave = '';
	const onEvent = (event: RollEvent) => {
		if (event.type === 'stage') {
			board.stages.set(event.node, event.stage);
		} else if (event.type === 'wave') {
			wave = `wave ${event.number} of ${event.total}`;
			stage.note('wave', String(event.number), listed(event.nodes));
		}

		board.log = [...board.log, eventLine(event) ?? []].flat().slice(-logLength);
		const done = [...board.stages.values()].filter((stage) => stage === 'done').length;
		task.report(task.proceed ? task.text : wave, done / Math.max(1, board.stages.size));
	};

	const summary = await runPlan(stage.cluster, maintenance, {
		...options,
		signal,
		onEvent,
		decide: async (setback) => decide(session, setback, signal),
		async awaitOperator(nodes) {
			await session.tasks.awaitKey(task, `Drained: ${listed(nodes, 3)}. Do your work, then press n.`);
		},
	});
	board.log = summaryLines(summary).filter(Boolean);
	session.tell(board.log[0]);
	onSummary?.(summary);
}

/** Confirms a plan once, then shows each node's stage on the map until it ends. */
export async function runRoll(session: Session, roll: PlanRequest): Promise<void> {
	const {cluster, map} = session;
	const {maintenance, options = {}} = roll;
	const board: Board = {
		plan: {...maintenance.plan, waves: withCanary(cluster.state, maintenance)},
		stages: new Map(),
		log: [],
	};
	const work = async (task: Task) => {
		const confirmation = {
			title: `Drain ${counted(board.plan.waves.flat().length, 'node')}, wave by wave?`,
			lines: proposalLines(cluster, maintenance, options)
				.filter(Boolean)
				.slice(0, -1)
				.map((text) => coloured(text)),
			pinned: ['Evictions cannot be undone, and pods do not move back.'],
			overlay: wavesOverlay(board, undefined),
			hazards: [],
			node: undefined,
		};
		task.isHidden = true;
		if (roll.yes === true || (await confirm(session, confirmation, task.signal)) === yes) {
			task.isHidden = false;
			task.view = new MapListView(waveListing(board, undefined), map, (row) => wavesOverlay(board, row));
			session.show(task.view);
			await carryOut(session, roll, board, task);
		}
	};

	await session.tasks.start('Plan', work, {isChange: true});
}
