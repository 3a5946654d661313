import {homedir} from 'node:os';
import path from 'node:path';
import process from 'node:process';
import type {Cluster} from '../cluster/cluster.ts';
import {auditJson, planJson} from '../report/forecast-json.ts';
import {textReport} from '../report/forecast-markdown.ts';
import {rollsOn} from '../maintenance/node-progress.ts';
import {eventLine, proposalLines, summaryLines} from '../report/plan-run.ts';
import type {Maintenance, RollOptions, RollSummary, Steering} from '../maintenance/progress.ts';
import {runPlan} from '../maintenance/runner.ts';
import {RefusalError} from '../base/errors.ts';
import {counted} from '../base/text.ts';
import {confirmChange} from './confirm.ts';
import {InterruptedError} from './interruption.ts';
import {log, printResult} from './output.ts';
import {headingLines, saveText} from './report.ts';

type Options = RollOptions & {readonly signal: AbortSignal};
type Flags = {readonly yes: boolean; readonly output?: string; readonly report?: string; readonly isWatched: boolean};

const stateFolder = () => process.env.XDG_STATE_HOME ?? path.join(homedir(), '.local', 'state');

const resumeHint = ({run}: Maintenance) =>
	`The same command resumes it. "kubedrill undo --run ${run.id}" uncordons and forgets it.`;

const logEvent: Steering['onEvent'] = (event) => {
	log(eventLine(event) ?? []);
};

function hintsFor(summary: RollSummary, maintenance: Maintenance, {logFolder}: RollOptions): string[] {
	const isSkipping = summary.nodes.some(({stage, isCordoned}) => stage === 'skipped' && isCordoned);
	return [
		...(summary.result === 'completed' ? [] : [resumeHint(maintenance)]),
		...(isSkipping ? [`"kubedrill undo --run ${summary.runId}" uncordons the skipped nodes.`] : []),
		`Each node's log is in ${logFolder}`,
	];
}

/** Both ways of running confirm first, and resolve with nothing if the roll was cut short. */
async function runHeadless(cluster: Cluster, maintenance: Maintenance, options: Options, yes: boolean) {
	const {signal} = options;
	await confirmChange(cluster, `Drain ${counted(maintenance.plan.waves.flat().length, 'node')}`, {yes, signal});
	return runPlan(cluster, maintenance, {...options, onEvent: logEvent}).catch((error: unknown) => {
		if (!signal.aborted) {
			throw error;
		}

		return undefined;
	});
}

async function watch(cluster: Cluster, maintenance: Maintenance, {signal, ...options}: Options, yes: boolean) {
	const {openConsole} = await import('../console/index.tsx');
	let ending: RollSummary | undefined;
	const onSummary = (summary: RollSummary) => {
		ending = summary;
	};

	await openConsole({cluster, signal, roll: {maintenance, options, yes, onSummary}});
	return ending;
}

/** Confirms a plan once, runs it, and reports. Resolves with the exit code. */
export async function carryOut(
	cluster: Cluster,
	maintenance: Maintenance,
	given: Options,
	flags: Flags,
): Promise<number> {
	const {plan, run} = maintenance;
	const {signal} = given;
	const isLive = cluster.identity.mode === 'live';
	const options = {
		...given,
		deadline: given.deadline === undefined ? undefined : cluster.now() + given.deadline,
		logFolder: given.logFolder ?? (isLive ? path.join(stateFolder(), 'kubedrill', 'plans', run.id) : undefined),
	};
	const [heading, proposal] = [headingLines('Plan', cluster), proposalLines(cluster, maintenance, options)];
	log(flags.isWatched ? [] : [...heading, ...proposal, '']);
	const summary = await (flags.isWatched ? watch : runHeadless)(cluster, maintenance, options, flags.yes);
	if (!summary) {
		const isBegun = isLive && rollsOn(cluster.state, plan.waves.flat()).length > 0;
		const hint = isBegun ? resumeHint(maintenance) : undefined;
		throw signal.aborted || isBegun
			? new InterruptedError(`Interrupted.${isBegun ? ' What was cordoned stays so.' : ''}`, hint)
			: new RefusalError('The plan was not carried out.');
	}

	const {result, runId, nodes, seconds, waves, before, after} = summary;
	const json = {
		...planJson(plan),
		result,
		run: runId,
		nodes,
		waves,
		seconds,
		before: auditJson(before),
		after: auditJson(after),
	};
	printResult(flags.output, {...json, basis: cluster.identity.basis}, () => summaryLines(summary));
	log(isLive ? hintsFor(summary, maintenance, options) : []);
	await saveText(flags.report, () => textReport(heading, [...proposal, '', ...summaryLines(summary)]));
	return result === 'completed' && plan.blocked.length === 0 && nodes.every(({stage}) => stage === 'done') ? 0 : 1;
}
