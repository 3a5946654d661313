import type {Cluster} from '../cluster/cluster.ts';
import {planJson} from '../report/forecast-json.ts';
import {planLines} from '../report/plan.ts';
import {plan, type Plan} from '../plan/plan.ts';
import {textReport} from '../report/forecast-markdown.ts';
import {prepare, prepareApproved} from '../maintenance/prepare.ts';
import {defineCommand} from './command.ts';
import {outputFlags, sourceFlags} from './flags.ts';
import {chooseNodes} from './nodes.ts';
import {hasTerminal, log, printResult} from './output.ts';
import {checkPlanFlags, planFlags, planOptionsFrom, rollOptionsFrom} from './plan-flags.ts';
import {carryOut} from './plan-run.ts';
import {headingLines, saveText, withProgress} from './report.ts';
import {openCluster} from './source.ts';

async function load(path: string): Promise<Plan> {
	const {readPlanFile} = await import('../maintenance/file.ts');
	return readPlanFile(path);
}

async function save(path: string, made: Plan, cluster: Cluster): Promise<void> {
	const {planFileOf} = await import('../maintenance/file.ts');
	await saveText(path, () => planFileOf(made, cluster.identity.name, cluster.now()));
	log(`Saved. "kubedrill plan --load ${path} --run" carries it out.`);
}

export default defineCommand({
	usage: ['plan [NODE...|-l SELECTOR]', 'plan [NODE...|-l SELECTOR] --run [--exec CMD]', 'plan --load FILE --run'],
	description:
		'Orders a rolling maintenance into safe waves, and with --run carries it out.\nExits with 1 if a node is left out. --ignore-daemonsets is implied.',
	arguments: [0, Infinity],
	flags: {...planFlags, ...sourceFlags, ...outputFlags},
	examples: [
		'plan --max-parallel 3 --accept shop/Deployment/admin --save tonight.json',
		'plan --run --twin',
		`plan --load tonight.json --run --exec 'ssh "$NODE" sudo patch-and-reboot' --wait-reboot`,
	],
	async run({input, flags, signal}) {
		checkPlanFlags(input, flags);
		const [shape, rolling] = [planOptionsFrom(flags), rollOptionsFrom(flags)];
		const choose = input.length > 0 || flags.selector !== undefined ? chooseNodes(input, flags.selector) : undefined;
		const approved = flags.load === undefined ? undefined : await load(flags.load);
		const isWatched = flags.run && hasTerminal() && !flags.readonly && flags.output === undefined;
		const cluster = await openCluster(flags, {signal, pace: isWatched ? 'real' : 'instant'});
		const options = {...shape, signal, isTakingOver: flags.takeOver};
		if (flags.run) {
			// A node that an interrupted roll has since replaced is no mistake.
			const nodes = input.length > 0 ? input.map((name) => name.replace(/^nodes?\//, '')) : choose?.(cluster.state);
			const maintenance = approved
				? prepareApproved(cluster, approved, options)
				: await withProgress(async (onProgress) => prepare(cluster, {...options, nodes, onProgress}));
			return carryOut(cluster, maintenance, {...rolling, signal}, {...flags, isWatched});
		}

		const made =
			approved ??
			(await withProgress(async (onProgress) =>
				plan(cluster, {...options, nodes: choose?.(cluster.state), onProgress}),
			));
		const [heading, lines] = [headingLines('Plan', cluster), planLines(made, rolling.soak)];
		printResult(flags.output, {...planJson(made), basis: cluster.identity.basis}, () => [...heading, ...lines]);
		await saveText(flags.report, () => textReport(heading, lines));
		if (flags.save !== undefined) {
			await save(flags.save, made, cluster);
		}

		return made.blocked.length > 0 ? 1 : 0;
	},
});
