import type {Cluster} from '../cluster/cluster.ts';
import type {Forecast} from '../forecast/types.ts';
import {propose} from '../guard/proposal.ts';
import type {Action, Obstacle, Progress} from '../operations/action.ts';
import {refusalsOf} from '../operations/drain-filters.ts';
import {journalOf} from '../operations/journal.ts';
import {newRun} from '../operations/run.ts';
import type {Blocks} from '../report/blocks.ts';
import {obstacleBlock, progressLine, proposalBlocks} from '../report/change.ts';
import {forecastJson} from '../report/forecast-json.ts';
import {words} from '../words/commands/drain.ts';
import {defineCommand} from './command.ts';
import {consentFlags, terminalGuard, type Consent} from './confirm.ts';
import {drainFlags, drainOptionsFrom, outputFlags, sourceFlags} from './flags.ts';
import {InterruptedError} from './interruption.ts';
import {chooseNodes, selectorFlags} from './nodes.ts';
import {log, printResult} from './output.ts';
import {openCluster} from './source.ts';

type Drain = Extract<Action, {type: 'drain'}>;

type Ending = {
	readonly result: 'drained' | 'blocked' | 'refused' | 'forecast';
	readonly forecast: Forecast;
	readonly blocks: Blocks;
	readonly obstacles?: readonly Obstacle[];
	readonly evicted?: readonly string[];
	readonly run?: string;
};

async function dryRun(cluster: Cluster, action: Drain, signal: AbortSignal): Promise<Ending> {
	const proposal = await propose(cluster, action, {signal});
	return {result: 'forecast', forecast: proposal.forecast, blocks: proposalBlocks(proposal, cluster)};
}

/** What has become of the cordons, given each node's UID at the start. */
function cordonsAfter({state, identity}: Cluster, uids: ReadonlyMap<string, string | undefined>, id: string) {
	const nodes = [...uids.keys()];
	const replaced = nodes.filter((name) => state.get('Node', name)?.uid !== uids.get(name));
	const cordoned = nodes.filter((name) => !replaced.includes(name) && state.get('Node', name)?.isCordoned);
	const open = nodes.filter((name) => !replaced.includes(name) && !cordoned.includes(name));
	const recorded = journalOf(state).find((run) => run.id === id);
	const until = recorded?.changes.length ? words.untilUndo(id) : words.untilUncordon();
	const staying = `${words.cordoned(cordoned.length < nodes.length ? cordoned : [])} ${until}`;
	const blocks = [
		replaced.length > 0 && words.replaced(replaced),
		open.length > 0 && words.uncordoned(open),
		cordoned.length > 0 && identity.mode === 'live' && staying,
	];
	return {blocks, isLifted: open.length > 0, run: recorded?.id};
}

async function carryOut(cluster: Cluster, action: Drain, consent: Consent, signal: AbortSignal): Promise<Ending> {
	const {nodes} = action;
	const run = newRun(`drain ${nodes.join(' ')}`.slice(0, 100), cluster.now());
	const evicted: string[] = [];
	const report = (progress: Progress) => {
		log(progressLine(progress));
		if (progress.type === 'evicted') {
			evicted.push(progress.pod.key);
		}
	};

	const guard = terminalGuard({cluster, run, signal, report}, consent, (proposal) => proposalBlocks(proposal, cluster));
	const isHopeless = refusalsOf(cluster, action).length > 0;
	const {forecast} = await (isHopeless ? propose(cluster, action, {signal}) : guard.clear(action));
	// Looked at again, since a pod may have landed during the question.
	const refused = refusalsOf(cluster, action);
	if (refused.length > 0) {
		const blocks = [obstacleBlock(words.refuses(refused.length), refused)];
		return {result: 'refused', forecast, obstacles: refused, blocks};
	}

	const uids = new Map(nodes.map((name) => [name, cluster.state.get('Node', name)?.uid]));
	try {
		const {obstacles} = await guard.act(action, forecast);
		const cordons = cordonsAfter(cluster, uids, run.id);
		const isDrained = obstacles.length === 0 && !cordons.isLifted;
		const title = isDrained ? words.drained(nodes, evicted.length) : words.unfinished(nodes, obstacles.length);
		const blocks = [obstacleBlock(title, obstacles), ...cordons.blocks];
		return {result: isDrained ? 'drained' : 'blocked', forecast, obstacles, evicted, run: cordons.run, blocks};
	} catch (error) {
		const isLeftCordoned = signal.aborted && cordonsAfter(cluster, uids, run.id).run;
		throw isLeftCordoned ? new InterruptedError(words.interrupted, words.reverts()) : error;
	}
}

export default defineCommand({
	usage: ['drain NODE...', 'drain -l SELECTOR'],
	description: words.description,
	arguments: [0, Infinity],
	flags: {
		...drainFlags,
		...selectorFlags,
		dryRun: {value: 'MODE', choices: ['none', 'client', 'server'], description: words.dryRun},
		chunkSize: {value: 'N', description: words.chunkSize},
		...consentFlags,
		...sourceFlags,
		...outputFlags,
	},
	examples: [
		'drain worker-2 --ignore-daemonsets',
		'drain worker-2 --ignore-daemonsets --delete-emptydir-data --timeout 5m --yes',
		'drain -l pool=batch --ignore-daemonsets --twin',
	],
	async run({input, flags, signal}) {
		const options = drainOptionsFrom(flags);
		const choose = chooseNodes(input, flags.selector);
		const cluster = await openCluster(flags, {signal});
		const action: Drain = {type: 'drain', nodes: choose(cluster.state), options};
		const isDry = (flags.dryRun ?? 'none') !== 'none';
		const ending = await (isDry ? dryRun(cluster, action, signal) : carryOut(cluster, action, flags, signal));
		const {result, forecast, run, evicted = [], obstacles = [], blocks} = ending;
		const remaining = obstacles.map(({pod, cause, reason}) => ({pod: pod.key, cause, reason}));
		const json = {result, nodes: action.nodes, run, evicted, remaining, forecast: forecastJson(forecast)};
		printResult(flags.output, json, () => blocks);
		return result === 'drained' || (isDry && forecast.verdict === 'safe') ? 0 : 1;
	},
});
