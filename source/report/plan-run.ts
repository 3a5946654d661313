import {partition} from 'es-toolkit';
import {isActive} from '../api/pods.ts';
import type {Finding} from '../audit/findings.ts';
import {unique} from '../base/collections.ts';
import type {Cluster} from '../cluster/cluster.ts';
import type {Maintenance, RollEvent, RollOptions, RollSummary} from '../maintenance/progress.ts';
import {intentsOf} from '../maintenance/runner.ts';
import {tallyOfPlan} from '../maintenance/upgrade.ts';
import type {RollWait} from '../maintenance/waits.ts';
import {withCanary} from '../maintenance/waves.ts';
import {commandsFor} from '../operations/surge/commands.ts';
import {movablePodsOn} from '../plan/shortlist.ts';
import {isJobPod} from '../state/awaited.ts';
import {words} from '../words/report/plan-run.ts';
import {say} from '../words/say.ts';
import {placesOf, tallyOf} from './audit.ts';
import {command, item, marked, section, table, type Blocks} from './blocks.ts';
import {auditJson, planJson} from './forecast-json.ts';
import {lopsidedBlock} from './lopsided.ts';
import {steeringLine} from './plan.ts';
import {probesBlock, probesJson, probingLines} from './probes.ts';
import {upgradeBlocks, upgradedText, upgradeJson, upgradeLine} from './upgrade.ts';
import {waitReason, waitTime} from './why-node.ts';

/** All that a confirmation shows. */
export function proposalBlocks(cluster: Cluster, maintenance: Maintenance, options: RollOptions): Blocks {
	const {state, identity} = cluster;
	const {plan, run, done, isResumed} = maintenance;
	const intents = intentsOf(cluster, maintenance);
	const movable = plan.waves.flat().flatMap((node) => movablePodsOn(state, node));
	const [jobs, pods] = partition(movable, (pod) => isJobPod(pod) && isActive(pod));
	const commands = (['before', 'exec', 'verify', 'gate'] as const).flatMap((flag) => {
		const text = options[flag];
		return text === undefined
			? []
			: identity.mode === 'live'
				? words.runs[flag](text)
				: words.doesNotRun(`--${flag} ${text}`);
	});
	const isAimed = commands.some((text) => /KUBEDRILL_(KUBECTL|CONTEXT|SERVER)/.test(text));
	const isUnaimed = identity.mode === 'live' && Boolean(identity.flags?.length) && commands.length > 0 && !isAimed;
	const drains = intents.slice(0, 1).flatMap(({action}) => commandsFor(action, state, identity.flags));
	return [
		...intents.flatMap(({hazards}) => hazards.map(({text}) => marked('warning', say(text)))),
		...commands,
		isUnaimed && words.ownContext(identity.name),
		...(identity.mode === 'live' ? probingLines(options.probing) : []),
		isResumed && words.resuming(run.id, new Date(run.startedAt).toISOString()),
		done.length > 0 && words.alreadyDone(done),
		...upgradeBlocks({...plan, waves: withCanary(state, maintenance)}, tallyOfPlan(cluster, plan), options.soak),
		'',
		drains.length > 0 && item(words.eachWaveLike, drains.map(command)),
		steeringLine(withCanary(state, maintenance)),
		words.evicts(pods.length, unique(pods.map((pod) => pod.workload))),
		jobs.length > 0 && words.awaitsJobs(unique(jobs.map((pod) => pod.workload))),
	];
}

export const waitText = (wait: RollWait, now: number): string =>
	words.waiting(wait.pods ?? [], waitTime(wait, now), waitReason(wait, now));

/** Those whose logs an event belongs in. With none, it is the roll's own. */
export const nodesOfEvent = (event: RollEvent): readonly string[] =>
	event.type === 'wait' ? event.wait.nodes : 'node' in event && event.node ? [event.node] : [];

export const aboutNodes = (nodes: readonly string[], text: string): string =>
	nodes.length > 0 ? `${words.names(nodes)}  ${text}` : text;

/** An event as a line of its node's own log, or of the roll's. */
export function eventText(event: RollEvent): string {
	if (event.type === 'wave') {
		return words.wave(event.number, event.total, event.nodes);
	}

	if (event.type === 'wait') {
		return waitText(event.wait, event.at);
	}

	if (event.type === 'upgrade') {
		return upgradedText(event.tally);
	}

	return event.type === 'log'
		? say(event.text)
		: words.stage(words.stages[event.stage], event.reason && say(event.reason));
}

/** An event as a line of the log of the whole roll, if it is worth one. A failure has a line of its own. */
export function eventLine(event: RollEvent): string | undefined {
	const isQuiet = event.type === 'stage' && (event.stage === 'waiting' || event.stage === 'failed');
	const text = eventText(event.type === 'stage' ? {...event, reason: undefined} : event);
	return isQuiet ? undefined : aboutNodes(nodesOfEvent(event), text);
}

const keyOf = ({cause, workload, budgets}: Finding) => `${cause} ${workload || budgets.join(',')}`;

export function summaryBlocks(summary: RollSummary): [string, ...Blocks] {
	const {result, reason, tally, nodes, waves, seconds, probes, excess, before, after} = summary;
	const done = nodes.filter(({stage}) => stage === 'done');
	const waiting = nodes.filter(({stage}) => stage === 'waiting').map(({name}) => name);
	const troubled = nodes.filter(({stage}) => stage !== 'done' && stage !== 'waiting');
	const known = new Set(before.findings.map((finding) => keyOf(finding)));
	const tallies = (['nodes', 'zones'] as const).map((scope) => [
		words[scope],
		tallyOf(before[scope]),
		tallyOf(after[scope]),
	]);
	return [
		words.summary(words.endings[result], done.length, nodes.length, words.pace(waves.length, seconds * 1000)),
		tally && upgradeLine(tally),
		excess && say(excess),
		reason && marked('bad', say(reason)),
		...troubled.map(({name, stage, reason = '', isCordoned}) =>
			marked('bad', words.troubled(name, words.stages[stage], isCordoned, say(reason))),
		),
		waiting.length > 0 && words.notBegun(waiting),
		...summary.short.map(({workload, ready, desired}) => marked('bad', words.short(workload, ready, desired))),
		probesBlock(probes),
		section('Audit', [
			table(words.auditColumns, tallies),
			...after.findings
				.filter((finding) => !known.has(keyOf(finding)))
				.slice(0, 20)
				.map((finding) => item(words.newFinding(placesOf(finding), say(finding.text)))),
		]),
		lopsidedBlock(summary.lopsided),
	];
}

export const summaryJson = (
	{plan}: Maintenance,
	{runId, before, after, probes, excess, tally, ...summary}: RollSummary,
) => ({
	...planJson({...plan, waves: summary.waves}),
	...summary,
	upgrade: upgradeJson(tally),
	run: runId,
	probes: probesJson(probes),
	before: auditJson(before),
	after: auditJson(after),
});
