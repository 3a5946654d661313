import type {Finding} from '../audit/findings.ts';
import {unique} from '../base/collections.ts';
import type {Cluster} from '../cluster/cluster.ts';
import type {Maintenance, RollEvent, RollOptions, RollSummary} from '../maintenance/progress.ts';
import {intentsOf} from '../maintenance/runner.ts';
import {withCanary} from '../maintenance/waves.ts';
import {kubectlFor} from '../operations/describe.ts';
import {movablePodsOn} from '../plan/shortlist.ts';
import {words} from '../words/report/plan-run.ts';
import {say} from '../words/say.ts';
import {placesOf, tallyOf} from './audit.ts';
import {command, item, marked, section, table, type Blocks} from './blocks.ts';
import {auditJson, planJson} from './forecast-json.ts';
import {planBlocks} from './plan.ts';
import {probesBlock, probesJson, probingLines} from './probes.ts';

/** All that a confirmation shows. */
export function proposalBlocks(cluster: Cluster, maintenance: Maintenance, options: RollOptions): Blocks {
	const {state, identity} = cluster;
	const {plan, run, done, isResumed} = maintenance;
	const intents = intentsOf(cluster, maintenance);
	const pods = plan.waves.flat().flatMap((node) => movablePodsOn(state, node));
	const commands = [options.exec, options.verify].filter((text) => text !== undefined);
	const drains = intents.slice(0, 1).flatMap(({action}) => kubectlFor(action, identity.flags));
	return [
		...intents.flatMap(({hazards}) => hazards.map(({text}) => marked('warning', say(text)))),
		...commands.map((text) => (identity.mode === 'live' ? words.runs(text) : words.doesNotRun(text))),
		...(identity.mode === 'live' ? probingLines(options.probing) : []),
		isResumed && words.resuming(run.id, new Date(run.startedAt).toISOString()),
		done.length > 0 && words.alreadyDone(done),
		...planBlocks({...plan, waves: withCanary(state, maintenance)}, options.soak),
		'',
		...drains.map((text) => item(words.eachWaveLike, [command(text)])),
		words.evicts(pods.length, unique(pods.map((pod) => pod.workload))),
	];
}

/** An event as a line of its node's own log, or of the roll's. */
export function eventText(event: RollEvent): string {
	if (event.type === 'wave') {
		return words.wave(event.number, event.total, event.nodes);
	}

	return event.type === 'log'
		? say(event.text)
		: words.stage(words.stages[event.stage], event.reason && say(event.reason));
}

/** An event as a line of the log of the whole roll, if it is worth one. A failure has a line of its own. */
export function eventLine(event: RollEvent): string | undefined {
	const isQuiet = event.type === 'stage' && (event.stage === 'waiting' || event.stage === 'failed');
	const text = eventText(event.type === 'stage' ? {...event, reason: undefined} : event);
	return isQuiet ? undefined : 'node' in event && event.node ? `${event.node}  ${text}` : text;
}

const keyOf = ({cause, workload, budgets}: Finding) => `${cause} ${workload || budgets.join(',')}`;

export function summaryBlocks(summary: RollSummary): [string, ...Blocks] {
	const {result, nodes, waves, seconds, probes, excess, before, after} = summary;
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
		excess && say(excess),
		...troubled.map(({name, stage, reason = '', isCordoned}) =>
			marked('bad', words.troubled(name, words.stages[stage], isCordoned, say(reason))),
		),
		waiting.length > 0 && words.notBegun(waiting),
		probesBlock(probes),
		section('Audit', [
			table(words.auditColumns, tallies),
			...after.findings
				.filter((finding) => !known.has(keyOf(finding)))
				.slice(0, 20)
				.map((finding) => item(words.newFinding(placesOf(finding), say(finding.text)))),
		]),
	];
}

export const summaryJson = ({plan}: Maintenance, {runId, before, after, probes, excess, ...summary}: RollSummary) => ({
	...planJson(plan),
	...summary,
	run: runId,
	probes: probesJson(probes),
	before: auditJson(before),
	after: auditJson(after),
});
