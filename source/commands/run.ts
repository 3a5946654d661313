import type {Cluster} from '../cluster/cluster.ts';
import {InputError} from '../base/errors.ts';
import {loadScenario, type Scenario} from '../scenario/load.ts';
import {checkValues} from '../scenario/outline.ts';
import type {RunReport} from '../scenario/progress.ts';
import {runJson} from '../report/scenario/json.ts';
import {mostSeed, readyOutline} from '../scenario/runner.ts';
import {summaryLines} from '../report/scenario/summary.ts';
import {defineCommand, type FlagValues} from './command.ts';
import {outputFlags, parseInteger, sourceFlags} from './flags.ts';
import {hasTerminal, log, print, printJson} from './output.ts';
import {openRunFiles} from './run-files.ts';
import {runHeadless, type Manner} from './run-headless.ts';
import {catalogFlags, languageFrom} from './scenario-flags.ts';
import {openCluster} from './source.ts';
import {consentFlags} from './confirm.ts';

const runFlags = {
	set: {
		value: 'NAME=VALUE',
		isMultiple: true,
		description: 'A parameter, a pick such as target, or image (repeatable)',
	},
	seed: {value: 'NUMBER', description: 'Repeat the random picks of an earlier run'},
	step: {description: 'Stop before each step'},
	follow: {description: 'Change nothing: tick the checkpoints as someone types the commands'},
	namespace: {short: 'n', value: 'NAME', description: 'With --follow, where they type them (default: the context’s)'},
	keep: {description: 'Leave the changes in the cluster, for "kubedrill undo"'},
	...consentFlags,
	force: {description: 'An older spelling of --accept-hazards'},
	record: {value: 'FILE', description: 'Record the run, for "kubedrill replay"'},
	junit: {value: 'FILE', description: 'Write a JUnit report'},
	report: {value: 'FILE', description: 'Write a Markdown report'},
	...catalogFlags,
	...sourceFlags,
	...outputFlags,
} as const;

type RunFlags = FlagValues<typeof runFlags>;

function parseAssignment(text: string): [string, string] {
	const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
	if (name === undefined || value === undefined) {
		throw new InputError(`--set takes NAME=VALUE, and "${text}" is not that.`, 'Write it like --set target=node-a.');
	}

	return [name, value];
}

function optionsFrom(flags: RunFlags) {
	const seed = parseInteger('--seed', flags.seed);
	if (seed !== undefined && seed > mostSeed) {
		throw new InputError(`--seed takes a number up to ${mostSeed}.`);
	}

	if (flags.namespace !== undefined && !flags.follow) {
		throw new InputError('A scenario works in a fresh namespace of its own.', 'Drop --namespace, or add --follow.');
	}

	const values = Object.fromEntries(flags.set.map((text) => parseAssignment(text)));
	return {
		values,
		seed,
		language: languageFrom(flags),
		shouldKeep: flags.keep,
		yes: flags.yes,
		acceptHazards: flags.acceptHazards || flags.force,
		// A student's kubectl goes where kubedrill went, unless kubedrill was told otherwise.
		hasBareCommands: flags.follow && (flags.context ?? flags.kubeconfig) === undefined,
	};
}

type Job = {
	readonly cluster: Cluster;
	readonly scenarios: Scenario[];
	readonly manner: Manner;
	readonly signal: AbortSignal;
};

async function inConsole(
	{cluster, scenarios, manner, signal}: Job,
	onReport: (report: RunReport) => void,
): Promise<number> {
	const {openConsole} = await import('../console/index.tsx');
	return openConsole({cluster, signal, runs: {...manner, scenarios, onReport}});
}

async function inLog(
	{cluster, scenarios, manner, signal}: Job,
	onReport: (report: RunReport) => void,
): Promise<number> {
	let exitCode = 0;
	for (const scenario of scenarios) {
		if (!signal.aborted) {
			const report = await runHeadless(cluster, scenario, manner, signal);
			exitCode = Math.max(exitCode, report.exitCode);
			onReport(report);
		}
	}

	return exitCode;
}

export default defineCommand({
	usage: ['run NAME|FILE...'],
	description:
		'Runs scenarios, in the console on a terminal and as a line log otherwise.\nEach works in a namespace of its own, and is undone however it ends.',
	flags: runFlags,
	examples: [
		'run noexecute-taint --demo',
		'run drain-under-pdb --step --lang fr',
		'run my-drill.yaml --set target=node-a --yes --junit drill.xml',
		'run drain-under-pdb --follow -n tp-k8s',
	],
	arguments: [1, Infinity],
	async run({input, flags, signal}) {
		const options = optionsFrom(flags);
		const scenarios = await Promise.all(input.map(async (name) => loadScenario(name, {folder: flags.scenarios})));
		checkValues(
			scenarios.map((scenario) => readyOutline(scenario, options.values)),
			options.values,
		);
		const isInConsole = hasTerminal() && flags.output !== 'json';
		// Bystanders are in every namespace, so -n must not narrow what is watched.
		const source = {...flags, namespace: undefined, readonly: flags.readonly || flags.follow};
		const cluster = await openCluster(source, {pace: isInConsole ? 'real' : 'instant', signal});
		const followIn = flags.follow ? (flags.namespace ?? cluster.identity.namespace) : undefined;
		if (followIn !== undefined && cluster.identity.mode !== 'live') {
			throw new InputError(
				'--follow watches commands typed against a live cluster, and this one is simulated.',
				'Use --step.',
			);
		}

		const files = await openRunFiles(cluster, flags);
		const manner = {options: {...options, followIn, onProgress: files.onProgress}, isStepping: flags.step};
		const reports: RunReport[] = [];
		const exitCode = await (isInConsole ? inConsole : inLog)({cluster, scenarios, manner, signal}, (report) => {
			reports.push(report);
			print(isInConsole || flags.output === 'json' ? [] : summaryLines(report));
		});
		if (flags.output === 'json') {
			log(reports.filter(({exitCode}) => exitCode > 0).flatMap((report) => summaryLines(report)));
			printJson({runs: reports.map((report) => runJson(report))});
		} else if (isInConsole) {
			print(reports.flatMap((report) => summaryLines(report)));
		}

		await files.close(reports);
		return exitCode;
	},
});
