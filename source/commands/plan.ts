import {join} from 'shlex';
import {unique} from '../base/collections.ts';
import {connectionFlags} from '../cluster/cluster.ts';
import {apiDowntimes} from '../forecast/checks/control-plane.ts';
import {prepare, prepareApproved} from '../maintenance/prepare.ts';
import {review, type Review} from '../maintenance/review.ts';
import {planUpgrade, tallyOfPlan} from '../maintenance/upgrade.ts';
import type {Plan} from '../plan/plan.ts';
import {item, section, type Document} from '../report/blocks.ts';
import {planJson} from '../report/forecast-json.ts';
import {headingBlocks} from '../report/forecast.ts';
import {saveText} from '../report/save.ts';
import {upgradeBlocks, upgradeJson} from '../report/upgrade.ts';
import type {ClusterState} from '../state/state.ts';
import {words} from '../words/commands/plan.ts';
import {say} from '../words/say.ts';
import {readAcceptFiles} from './accept-flags.ts';
import {defineCommand, type FlagValues} from './command.ts';
import {outputFlags, sourceFlags} from './flags.ts';
import {holds} from './interruption.ts';
import {chooseNodes} from './nodes.ts';
import {hasTerminal, jsonOf, log, printResult} from './output.ts';
import {flagName} from './parse.ts';
import {checkPlanFlags, planFlags, planOptionsFrom, rollOptionsFrom, type PlanFlags} from './plan-flags.ts';
import {carryOut} from './plan-run.ts';
import type {Subject} from './plan-ticket.ts';
import {withProgress} from './progress.ts';
import {checkWritable} from './report.ts';
import {openCluster} from './source.ts';
import {openTicket} from './ticket.ts';

async function load(path: string): Promise<Plan> {
	const {readPlanFile} = await import('../maintenance/file.ts');
	return readPlanFile(path);
}

type Flags = PlanFlags & FlagValues<typeof sourceFlags> & {readonly output?: string};

const spelled = (given: Readonly<Record<string, string | boolean | readonly string[] | undefined>>) =>
	Object.entries(given).flatMap(([name, values]) =>
		[values].flat().flatMap((value) => (value ? `${flagName(name)}${value === true ? '' : `=${value}`}` : [])),
	);

/** What chose the cluster and the nodes, and shaped the waves. Nothing that runs or saves is repeated. */
function retyped(input: readonly string[], flags: Flags): string[] {
	const {selector, until, maxParallel, acrossZones, acceptFile, demo, twin, from, operators} = flags;
	const given = {selector, until, maxParallel, acrossZones, acceptFile, demo, twin, from, operators};
	return ['kubedrill', 'plan', ...input, ...spelled(given), ...connectionFlags(flags)];
}

/** Whoever accepts the hazard of the API going down need not accept its risk as well. */
function acceptedWith({acceptHazards}: Flags, state: ClusterState, accept: readonly string[] = []) {
	const nodes = state.nodes().map(({name}) => name);
	return acceptHazards && apiDowntimes(state, nodes).length > 0 ? unique([...accept, 'api-downtime']) : accept;
}

async function show(
	{cluster, terms, ticket}: Omit<Subject, 'ticket'> & Partial<Subject>,
	{plan, changes}: Review,
	flags: Flags,
) {
	const {name, basis} = cluster.identity;
	const news = changes.map((change) => item(say(change)));
	const tally = tallyOfPlan(cluster, plan);
	const blocksOf = (shown: Plan): Document => [
		...headingBlocks('Plan', cluster),
		...upgradeBlocks(shown, tally, terms.soak),
		section(words.changed, news),
	];
	printResult(flags.output, {...planJson(plan), upgrade: upgradeJson(tally), changes, basis}, () => blocksOf(plan));
	if (flags.save !== undefined) {
		const {planFileOf} = await import('../maintenance/file.ts');
		await saveText(flags.save, () => jsonOf(planFileOf(plan, name, cluster.now())));
		// A plan made on a twin is for the live cluster, and the hint has that cluster's flags.
		const source = spelled({demo: flags.demo, from: flags.from, operators: flags.operators});
		log(words.saved(join(['kubedrill', 'plan', '--load', flags.save, '--run', ...source])));
	}

	if (ticket) {
		const {savePlanTicket} = await import('./plan-ticket.ts');
		await savePlanTicket({cluster, terms, ticket}, plan, blocksOf);
	}
}

export default defineCommand({
	usage: ['plan [NODE...|-l SELECTOR]', 'plan [NODE...|-l SELECTOR] --run [--exec CMD]', 'plan --load FILE --run'],
	description: words.description,
	arguments: [0, Infinity],
	flags: {...planFlags, ...sourceFlags, ...outputFlags},
	examples: [
		'plan --max-parallel 3 --accept shop/Deployment/admin --save tonight.json',
		'plan --report ticket.html --node-time 12m --owner-label team',
		'plan --run --twin',
		'plan --run --until kubelet=v1.34.3 --exec ./upgrade.sh --gate ./in-sync.sh',
		`plan --load tonight.json --run --exec 'ssh "$NODE" sudo patch-and-reboot' --wait-reboot`,
	],
	async run({input, flags, signal}) {
		checkPlanFlags(input, flags);
		const [shape, rolling] = [planOptionsFrom(flags), rollOptionsFrom(flags)];
		const choose = input.length > 0 || flags.selector !== undefined ? chooseNodes(input, flags.selector) : undefined;
		const approved = flags.load === undefined ? undefined : await load(flags.load);
		const acceptances = await readAcceptFiles(flags.acceptFile);
		const ticket = await openTicket(flags);
		await checkWritable(flags.save);
		holds.survivesHangUp = flags.run;
		const isWatched = flags.run && hasTerminal() && !flags.readonly && flags.output === undefined;
		const cluster = await openCluster(flags, {signal, pace: isWatched ? 'real' : 'instant'});
		const options = {
			...shape,
			acceptances,
			signal,
			command: retyped(input, flags),
			exec: flags.exec,
			gate: flags.gate,
			takeOver: flags.takeOver,
			resume: flags.resume,
		};
		if (flags.run) {
			// A node that an interrupted roll has since replaced is no mistake.
			const nodes = input.length > 0 ? input.map((name) => name.replace(/^nodes?\//, '')) : choose?.(cluster.state);
			const maintenance = await withProgress(async (onProgress) => {
				await cluster.loaded();
				const accept = acceptedWith(flags, cluster.state, (approved ?? shape).accept);
				return approved
					? prepareApproved(cluster, {...approved, accept}, {...options, onProgress})
					: prepare(cluster, {...options, accept, nodes, onProgress});
			});
			return carryOut(cluster, maintenance, {...rolling, signal}, {...flags, isWatched, ticket});
		}

		const made = await withProgress(async (onProgress) =>
			approved
				? review(cluster, approved, {signal, onProgress, until: shape.until})
				: {plan: await planUpgrade(cluster, {...options, nodes: choose?.(cluster.state), onProgress}), changes: []},
		);
		await show({cluster, ticket, terms: {...rolling, signal}}, made, flags);
		return made.plan.blocked.length > 0 ? 1 : 0;
	},
});
