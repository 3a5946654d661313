import {InputError} from '../base/errors.ts';
import {WaitWatcher} from '../audit/stuck/waits.ts';
import type {Cluster} from '../cluster/cluster.ts';
import type {Forecast} from '../forecast/types.ts';
import {propose, type Proposal} from '../guard/proposal.ts';
import type {Obstacle, Progress} from '../operations/action.ts';
import {refusalsOf} from '../operations/drain-filters.ts';
import {journalOf} from '../operations/journal.ts';
import {newRun} from '../operations/run.ts';
import {ProbeRefusal, Probes} from '../probes/probes.ts';
import type {Blocks} from '../report/blocks.ts';
import {obstacleBlock, progressLine, proposalBlocks} from '../report/change.ts';
import {forecastJson} from '../report/forecast-json.ts';
import {probesBlock, probesJson, probingLines} from '../report/probes.ts';
import {holdupBlocks, waitLines, withHoldups} from '../report/why-node.ts';
import {words} from '../words/commands/drain.ts';
import {words as probeWords} from '../words/report/probes.ts';
import {adviceOf, say} from '../words/say.ts';
import {defineCommand} from './command.ts';
import {consentFlags, terminalGuard, type Consent} from './confirm.ts';
import {drainProbed, liftCordons, type Drain} from './drain-probed.ts';
import {drainFlags, drainOptionsFrom, outputFlags, sourceFlags} from './flags.ts';
import {InterruptedError} from './interruption.ts';
import {chooseNodes, selectorFlags} from './nodes.ts';
import {log, printResult} from './output.ts';
import {logProbes, probeFlags, probingFrom} from './probes.ts';
import {openCluster} from './source.ts';

type Ending = {
	readonly result: 'drained' | 'blocked' | 'refused' | 'stopped' | 'forecast';
	readonly forecast: Forecast;
	readonly blocks: Blocks;
	readonly obstacles?: readonly Obstacle[];
	readonly evicted?: readonly string[];
	readonly run?: string;
	/** Why the probes refused or stopped it, which JSON leaves to the log. */
	readonly reason?: Blocks;
};

type Manner = {readonly consent: Consent; readonly probes: Probes; readonly signal: AbortSignal};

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

async function carryOut(cluster: Cluster, action: Drain, {consent, probes, signal}: Manner): Promise<Ending> {
	const {nodes} = action;
	const run = newRun(`drain ${nodes.join(' ')}`.slice(0, 100), cluster.now());
	const evicted: string[] = [];
	const waits = new WaitWatcher(cluster, action.options, (all) => {
		log(waitLines(all, cluster.now()));
	});
	const report = (progress: Progress) => {
		waits.note(progress);
		log(progressLine(progress));
		if (progress.type === 'evicted') {
			evicted.push(progress.pod.key);
		}
	};

	const probing = probes.isSimulated ? [] : probingLines(probes.probing);
	const draw = (proposal: Proposal) => [...proposalBlocks(proposal, cluster), ...probing];
	const guard = terminalGuard({cluster, run, signal, report}, consent, draw);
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
		const {obstacles} = await drainProbed(guard, action, forecast, probes).finally(() => {
			waits.stop();
		});
		const holdups = await waits.explain(obstacles, signal);
		const {brief, whole} = withHoldups(obstacles, holdups);
		const cordons = cordonsAfter(cluster, uids, run.id);
		const isDrained = obstacles.length === 0 && !cordons.isLifted;
		const title = isDrained ? words.drained(nodes, evicted.length) : words.unfinished(nodes, obstacles.length);
		const blocks = [obstacleBlock(title, brief), ...holdupBlocks(holdups, cluster.now()), ...cordons.blocks];
		return {result: isDrained ? 'drained' : 'blocked', forecast, obstacles: whole, evicted, run: cordons.run, blocks};
	} catch (error) {
		if (error instanceof ProbeRefusal) {
			return {result: 'refused', forecast, blocks: [], reason: [say(error.text), adviceOf(error)]};
		}

		if (probes.excess && !signal.aborted) {
			const reason = [say(probes.excess.text), ...(await liftCordons(guard, probes))];
			return {result: 'stopped', forecast, evicted, run: cordonsAfter(cluster, uids, run.id).run, blocks: [], reason};
		}

		log(probesBlock(probes.results));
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
		...probeFlags,
		...consentFlags,
		...sourceFlags,
		...outputFlags,
	},
	examples: [
		'drain worker-2 --ignore-daemonsets',
		'drain worker-2 --ignore-daemonsets --delete-emptydir-data --timeout 5m --yes',
		'drain worker-2 --ignore-daemonsets --probe https://shop.example.com/healthz --max-downtime 5s',
		'drain -l pool=batch --ignore-daemonsets --twin',
	],
	async run({input, flags, signal}) {
		const options = drainOptionsFrom(flags);
		const choose = chooseNodes(input, flags.selector);
		const probing = probingFrom(flags);
		const isDry = (flags.dryRun ?? 'none') !== 'none';
		if (isDry && probing.targets.length > 0) {
			throw new InputError(probeWords.notInDryRun);
		}

		const cluster = await openCluster(flags, {signal});
		const action: Drain = {type: 'drain', nodes: choose(cluster.state), options};
		const probes = new Probes(cluster, probing);
		logProbes(cluster);
		const work = isDry ? dryRun(cluster, action, signal) : carryOut(cluster, action, {consent: flags, probes, signal});
		const ending = await work.finally(() => {
			probes.stop();
		});
		const {result, forecast, run, evicted = [], obstacles = [], blocks} = ending;
		const remaining = obstacles.map(({pod, cause, reason}) => ({pod: pod.key, cause, reason}));
		const json = {result, nodes: action.nodes, run, evicted, remaining, forecast: forecastJson(forecast)};
		const {results} = probes;
		const probed = [...(ending.reason ?? []), probesBlock(results)];
		log(flags.output === 'json' ? probed : []);
		printResult(flags.output, {...json, probes: probesJson(results)}, () => [...blocks, ...probed]);
		return (result === 'drained' && results.every(({fault}) => !fault)) || (isDry && forecast.verdict === 'safe')
			? 0
			: 1;
	},
});
