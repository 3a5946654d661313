// The ticket of a plan, before it is run or afterwards.
import {messageOf} from '../base/errors.ts';
import {message} from '../base/message.ts';
import type {Cluster} from '../cluster/cluster.ts';
import {entriesOf} from '../maintenance/node-progress.ts';
import type {Maintenance, RollSummary} from '../maintenance/progress.ts';
import {withCanary} from '../maintenance/waves.ts';
import type {Plan} from '../plan/plan.ts';
import {rampUp} from '../plan/ramp.ts';
import {section, type Document} from '../report/blocks.ts';
import {summaryBlocks} from '../report/plan-run.ts';
import {upgradeLine} from '../report/upgrade.ts';
import {changeOfPlan, type PlanTerms} from '../ticket/plan.ts';
import {Witness} from '../ticket/witness.ts';
import {say} from '../words/say.ts';
import {log} from './output.ts';
import {withProgress} from './progress.ts';
import type {TicketFile} from './ticket.ts';

export type Subject = {
	readonly ticket: TicketFile;
	readonly cluster: Cluster;
	readonly terms: Omit<PlanTerms, 'waves'>;
};

const forecastOf = async ({ticket, cluster, terms}: Subject, plan: Plan, more: Omit<PlanTerms, 'signal'>) =>
	withProgress(async (onProgress) => changeOfPlan(cluster, plan, {...terms, ...ticket.options, ...more, onProgress}));

/** The details are given the waves as they will run, so that a wave has one number throughout. */
export async function savePlanTicket(subject: Subject, plan: Plan, detailsOf: (plan: Plan) => Document) {
	const {ticket, cluster} = subject;
	const waves = rampUp(cluster.state, plan.waves, [], true);
	await ticket.save(cluster, await forecastOf(subject, plan, {waves}), detailsOf({...plan, waves}));
}

const troublesIn = ({reason, excess, nodes, probes, tally}: RollSummary) =>
	[
		excess,
		reason,
		...nodes.map(({name, stage, reason}) => stage !== 'done' && reason && message('about-nodes', [name], reason)),
		...probes.map(({url, fault}) => fault && message('about', url, message('probe-fault', fault))),
		tally && tally.behind.length > 0 && upgradeLine(tally),
	].flatMap((text) => text || []);

/** Forecasts a roll that is about to start. Its ticket is written however it ends, once it has begun. */
export async function followRun(subject: Subject, maintenance: Maintenance, details: Document) {
	const {ticket, cluster} = subject;
	const {plan, run} = maintenance;
	const before = {state: cluster.state.fork(), identity: cluster.identity};
	const underWay = [...entriesOf(before.state, run)].flatMap(([node, {wasCordoned}]) => (wasCordoned ? [] : node));
	const change = await forecastOf(subject, plan, {
		waves: withCanary(before.state, maintenance),
		runId: run.id,
		underWay,
	});
	const witness = new Witness(cluster, maintenance);
	let isSummed = false;
	return {
		witness,
		async save(summary: RollSummary, isSuccess: boolean) {
			isSummed = true;
			const [title, ...rest] = summaryBlocks(summary);
			const {result, seconds} = summary;
			const outcome = witness.close({result, seconds, isSuccess, reasons: troublesIn(summary)});
			await ticket.save(before, change, [...details, section(title, rest)], outcome);
		},
		/** Without an error, it was interrupted. */
		async saveCutShort(error?: unknown) {
			if (witness.hasBegun && !isSummed) {
				const reasons = error ? [messageOf(error)] : [];
				const outcome = witness.close({result: error ? 'failed' : 'interrupted', isSuccess: false, reasons});
				// Why the roll ended matters more than why its ticket could not be written.
				await ticket.save(before, change, details, outcome).catch((error_: unknown) => {
					log(say(messageOf(error_)));
				});
			}
		},
	};
}
