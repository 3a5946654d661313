import path from 'node:path';
import {KubedrillError, RefusalError} from '../base/errors.ts';
import type {Cluster} from '../cluster/cluster.ts';
import {entriesOf} from '../maintenance/node-progress.ts';
import {Brakes, type Maintenance, type RollOptions, type RollSummary} from '../maintenance/progress.ts';
import {tallyOfPlan} from '../maintenance/upgrade.ts';
import {planJson} from '../report/forecast-json.ts';
import {headingBlocks} from '../report/forecast.ts';
import {proposalBlocks, summaryBlocks, summaryJson} from '../report/plan-run.ts';
import {probesBlock} from '../report/probes.ts';
import {hasNothingLeft, upgradeBlocks, upgradeJson} from '../report/upgrade.ts';
import {words} from '../words/commands/plan.ts';
import {holds, InterruptedError} from './interruption.ts';
import {log, printResult} from './output.ts';
import type {PlanFlags} from './plan-flags.ts';
import {runHeadless} from './plan-headless.ts';
import {checkLogFolder, logKeeper, plansFolder} from './plan-logs.ts';
import type {followRun} from './plan-ticket.ts';
import type {TicketFile} from './ticket.ts';

type Flags = PlanFlags & {readonly output?: string; readonly isWatched: boolean; readonly ticket?: TicketFile};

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

/** There is nothing to confirm, and nothing is written to the cluster. */
async function tellNothingLeft(cluster: Cluster, {plan}: Maintenance, flags: Flags): Promise<number> {
	const tally = tallyOfPlan(cluster, plan);
	const blocks = [...headingBlocks('Plan', cluster), ...upgradeBlocks(plan, tally)] as const;
	const json = {...planJson(plan), result: 'completed', nodes: [], upgrade: upgradeJson(tally)};
	printResult(flags.output, {...json, basis: cluster.identity.basis}, () => blocks);
	if (flags.ticket) {
		const {savePlanTicket} = await import('./plan-ticket.ts');
		await savePlanTicket({cluster, ticket: flags.ticket, terms: {}}, plan, () => blocks);
	}

	return tally?.behind.length ? 1 : 0;
}

const whyNotBegun = ({aborted, reason}: AbortSignal) =>
	aborted ? (reason as Error) : new RefusalError(words.notCarriedOut);

/** Anything but the interruption itself. */
const isFault = (error: unknown, signal: AbortSignal) =>
	!signal.aborted || (error instanceof KubedrillError && error !== signal.reason);

async function followForTicket(...subject: Parameters<typeof followRun>) {
	const tickets = await import('./plan-ticket.ts');
	return tickets.followRun(...subject);
}

/** Has a plan confirmed once, runs it, and reports. Resolves with the exit code. */
export async function carryOut(
	cluster: Cluster,
	maintenance: Maintenance,
	given: RollOptions & {readonly signal: AbortSignal},
	flags: Flags,
): Promise<number> {
	const {plan, run} = maintenance;
	if (hasNothingLeft(plan) && !maintenance.isResumed) {
		return tellNothingLeft(cluster, maintenance, flags);
	}

	const {signal} = given;
	const {mode, basis} = cluster.identity;
	const logFolder = logFolderOf(cluster, maintenance, flags.logs);
	const [heading, proposal] = [headingBlocks('Plan', cluster), proposalBlocks(cluster, maintenance, given)];
	const tell = (summary: RollSummary) => {
		printResult(flags.output, {...summaryJson(maintenance, summary), basis}, () => summaryBlocks(summary));
		log(flags.output === 'json' && probesBlock(summary.probes));
		log(mode === 'live' && logFolder ? hintsFor(summary, logFolder) : []);
	};

	const {ticket} = flags;
	const follower =
		ticket && (await followForTicket({cluster, ticket, terms: given}, maintenance, [...heading, ...proposal]));
	let summary: RollSummary | undefined;
	const options = {
		...given,
		deadline: given.deadline === undefined ? undefined : cluster.now() + given.deadline,
		keepLog: logFolder === undefined ? undefined : logKeeper(logFolder),
		policy: {yes: flags.yes, acceptHazards: flags.acceptHazards},
		brakes: new Brakes(),
		witness: follower?.witness,
		async onSummary(ending: RollSummary) {
			await follower?.save(ending, isSuccess(ending));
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
		if (isFault(error, signal)) {
			log(isBegun() && !maintenance.isResumed && words.howToResume(run.id));
			await follower?.saveCutShort(error);
			throw error;
		}
	}

	if (!summary) {
		await follower?.saveCutShort();
		throw isBegun() ? new InterruptedError(words.interrupted, words.howToResume(run.id)) : whyNotBegun(signal);
	}

	if (flags.isWatched) {
		tell(summary);
	}

	return plan.blocked.length === 0 && isSuccess(summary) ? 0 : 1;
}

function isSuccess({result, nodes, probes, excess, tally}: RollSummary): boolean {
	const isWhole = result === 'completed' && nodes.every(({stage}) => stage === 'done');
	return isWhole && !tally?.behind.length && !excess && probes.every(({fault}) => !fault);
}
