import type {Cluster} from '../cluster/cluster.ts';
import {forecastJson} from '../report/forecast-json.ts';
import {forecastLines} from '../report/forecast.ts';
import {guarded, propose, type Proposal} from '../guard/old-guard.ts';
import {counted} from '../base/text.ts';
import type {Action, Obstacle, Progress} from '../operations/action.ts';
import {classifyPods} from '../operations/drain-filters.ts';
import {newRun} from '../operations/journal.ts';
import {defineCommand} from './command.ts';
import {confirmChange} from './confirm.ts';
import {drainFlags, drainOptionsFrom, outputFlags, sourceFlags, yesFlags} from './flags.ts';
import {InterruptedError} from './interruption.ts';
import {chooseNodes, selectorFlags} from './nodes.ts';
import {log, printResult} from './output.ts';
import {openCluster} from './source.ts';

type Drain = Extract<Action, {type: 'drain'}>;

type Ending = {
	readonly result: 'drained' | 'blocked' | 'refused' | 'forecast';
	readonly forecast: Proposal['forecast'];
	readonly obstacles: readonly Obstacle[];
	readonly evicted?: readonly string[];
	readonly run?: string;
};

const proposalLines = ({description, commands, forecast, warning}: Proposal, {identity}: Cluster) => [
	`${description} on ${identity.mode.toUpperCase()} ${identity.name}`,
	...(identity.basis ? [`Based on ${identity.basis}`] : []),
	...commands.map((command) => `  $ ${command}`),
	...forecastLines(forecast),
	...(warning ? [warning] : []),
];

function progressLine(progress: Progress): string {
	if ('text' in progress) {
		return progress.text;
	}

	return `${progress.type.padEnd(7)}  ${progress.pod.key}${'reason' in progress ? `: ${progress.reason}` : ''}`;
}

function endingLines({result, obstacles, evicted = [], run}: Ending, {nodes}: Drain, {identity}: Cluster): string[] {
	const names = nodes.join(', ');
	const pods = obstacles.map(({pod, reason}) => `  ${pod.key}: ${reason}`);
	if (result === 'refused') {
		return [`Drain refuses ${counted(obstacles.length, 'pod')}, so nothing was changed:`, ...pods];
	}

	const next = identity.mode === 'live' ? [`Cordoned until "kubedrill undo --run ${run}" or "kubectl uncordon".`] : [];
	return result === 'drained'
		? [`Drained ${names}: ${counted(evicted.length, 'pod')} evicted.`, ...next]
		: [`The drain of ${names} did not finish: ${counted(obstacles.length, 'pod')} still there.`, ...pods, ...next];
}

async function carryOut(cluster: Cluster, action: Drain, yes: boolean, signal: AbortSignal): Promise<Ending> {
	// Where kubectl cordons and then refuses, a missing flag here costs nothing.
	const refused = action.nodes.flatMap(
		(node) => classifyPods(cluster.state, node, action.options, cluster.now()).refused,
	);
	if (refused.length > 0) {
		const {forecast} = await propose(cluster, action, {signal});
		return {result: 'refused', forecast, obstacles: refused};
	}

	const run = newRun(`drain ${action.nodes.join(' ')}`.slice(0, 100), cluster.now());
	const evicted: string[] = [];
	let hasStarted = false;
	const report = (progress: Progress) => {
		hasStarted = true;
		log(progressLine(progress));
		if (progress.type === 'evicted') {
			evicted.push(progress.pod.key);
		}
	};

	const confirm = async (proposal: Proposal) => {
		log(proposalLines(proposal, cluster));
		await confirmChange(cluster, proposal.description, {yes, signal});
		return true;
	};

	try {
		const {obstacles, forecast} = await guarded(action, {cluster, run, signal, report}, {confirm});
		return {result: obstacles.length > 0 ? 'blocked' : 'drained', forecast, obstacles, evicted, run: run.id};
	} catch (error) {
		throw signal.aborted && hasStarted
			? new InterruptedError('Interrupted. What was cordoned stays so.', '"kubedrill undo" reverts it.')
			: error;
	}
}

export default defineCommand({
	usage: ['drain NODE...', 'drain -l SELECTOR'],
	description: 'Forecasts a drain, asks, then drains as kubectl does. The node stays cordoned, until "kubedrill undo".',
	arguments: [0, Infinity],
	flags: {
		...drainFlags,
		...selectorFlags,
		dryRun: {value: 'MODE', choices: ['none', 'client', 'server'], description: 'client or server: only forecast'},
		chunkSize: {value: 'N', description: "Accepted for kubectl's sake; lists are always paged"},
		...yesFlags,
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
		const dryRun = (flags.dryRun ?? 'none') === 'none' ? undefined : await propose(cluster, action, {signal});
		const ending: Ending = dryRun
			? {result: 'forecast', forecast: dryRun.forecast, obstacles: []}
			: await carryOut(cluster, action, flags.yes, signal);
		const json = {
			result: ending.result,
			nodes: action.nodes,
			run: ending.run,
			evicted: ending.evicted ?? [],
			remaining: ending.obstacles.map(({pod, cause, reason}) => ({pod: pod.key, cause, reason})),
			forecast: forecastJson(ending.forecast),
		};
		printResult(flags.output, json, () =>
			dryRun ? proposalLines(dryRun, cluster) : endingLines(ending, action, cluster),
		);
		return ending.result === 'drained' || dryRun?.forecast.verdict === 'safe' ? 0 : 1;
	},
});
