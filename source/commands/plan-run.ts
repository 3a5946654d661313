import path from 'node:path';
import {KubedrillError, RefusalError} from '../base/errors.ts';
import type {Cluster} from '../cluster/cluster.ts';
import {entriesOf} from '../maintenance/node-progress.ts';
import {Brakes, type Maintenance, type RollOptions, type RollSummary} from '../maintenance/progress.ts';
import {section} from '../report/blocks.ts';
import {headingBlocks} from '../report/forecast.ts';
import {proposalBlocks, summaryBlocks, summaryJson} from '../report/plan-run.ts';
import {probesBlock} from '../report/probes.ts';
import {words} from '../words/commands/plan.ts';
import {holds, InterruptedError} from './interruption.ts';
import {log, printResult} from './output.ts';
import type {PlanFlags} from './plan-flags.ts';
import {runHeadless} from './plan-headless.ts';
import {checkLogFolder, logKeeper, plansFolder} from './plan-logs.ts';
import {saveMarkdown} from './report.ts';

type Flags = PlanFlags & {readonly output?: string; readonly isWatched: boolean};

/** A simulated roll keeps logs only where it is told to. */
function logFolderOf({identity}: Cluster, {run}: Maintenance, given: string | undefined): string | undefined {
	const parent = given ?? (identity.mode === 'live' ? plansFolder() : undefined);
	if (parent !== undefined) {
		checkLogFolder(parent);
	}

	return given ?? (parent && path.join(parent, run.id));
}

function hintsFor({result, nodes, runId}: RollSummary, logFolder: string) {
	const isSkipping = nodes.some(({stage, isCordoned}) => stage === 'skipped' && isCordoned);
	return [
		result !== 'completed' && words.howToResume(runId),
		isSkipping && words.howToUncordon(runId),
		words.logsAreIn(logFolder),
	];
}

/** Has a plan confirmed once, runs it, and reports. Resolves with the exit code. */
export async function carryOut(
	cluster: Cluster,
	maintenance: Maintenance,
	given: RollOptions & {readonly signal: AbortSignal},
	flags: Flags,
): Promise<number> {
	const {plan, run} = maintenance;
	const {signal} = given;
	const {mode, basis} = cluster.identity;
	const logFolder = logFolderOf(cluster, maintenance, flags.logs);
	const [heading, proposal] = [headingBlocks('Plan', cluster), proposalBlocks(cluster, maintenance, given)];
	const tell = (summary: RollSummary) => {
		printResult(flags.output, {...summaryJson(maintenance, summary), basis}, () => summaryBlocks(summary));
		log(flags.output === 'json' && probesBlock(summary.probes));
		log(mode === 'live' && logFolder ? hintsFor(summary, logFolder) : []);
	};

	let summary: RollSummary | undefined;
	const options = {
		...given,
		deadline: given.deadline === undefined ? undefined : cluster.now() + given.deadline,
		keepLog: logFolder === undefined ? undefined : logKeeper(logFolder),
		policy: {yes: flags.yes, acceptHazards: flags.acceptHazards},
		brakes: new Brakes(),
		async onSummary(ending: RollSummary) {
			const [title, ...rest] = summaryBlocks(ending);
			await saveMarkdown(flags.report, () => [...heading, ...proposal, section(title, rest)]);
			summary = ending;
			if (!flags.isWatched) {
				tell(ending);
			}
		},
	};
	const isBegun = () => mode === 'live' && entriesOf(cluster.state, run).size > 0;
	try {
		if (flags.isWatched) {
			const {openConsole} = await import('../console/index.tsx');
			holds.onInsisting = () => options.brakes.busyNodes.size > 0;
			await openConsole({cluster, signal, roll: {maintenance, options}});
		} else {
			await runHeadless(cluster, maintenance, [...heading, ...proposal], options);
		}
	} catch (error) {
		if (!signal.aborted || (error instanceof KubedrillError && error !== signal.reason)) {
			log(isBegun() && !maintenance.isResumed && words.howToResume(run.id));
			throw error;
		}
	}

	if (!summary) {
		throw isBegun()
			? new InterruptedError(words.interrupted, words.howToResume(run.id))
			: signal.aborted
				? (signal.reason as Error)
				: new RefusalError(words.notCarriedOut);
	}

	if (flags.isWatched) {
		tell(summary);
	}

	const {result, nodes, probes, excess} = summary;
	const isWhole = result === 'completed' && plan.blocked.length === 0 && nodes.every(({stage}) => stage === 'done');
	return isWhole && !excess && probes.every(({fault}) => !fault) ? 0 : 1;
}
