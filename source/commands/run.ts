import {InputError} from '../base/errors.ts';
import {checkValues} from '../scenario/outline.ts';
import {runJson} from '../report/scenario/json.ts';
import {mostSeed, readyOutline} from '../scenario/runner.ts';
import {summaryBlocks} from '../report/scenario/summary.ts';
import {words} from '../words/commands/scenarios.ts';
import {loadScenario} from '../scenario/load.ts';
import {spellOut} from '../report/scenario/mistakes.ts';
import type {RunReport, Runs} from '../scenario/progress.ts';
import {indexOfStep} from '../scenario/sections.ts';
import {stageOf} from '../scenario/stage.ts';
import {defineCommand, type FlagValues} from './command.ts';
import {catalogFlags, outputFlags, parseInteger, sourceFlags} from './flags.ts';
import {hasTerminal, log, print, printJson} from './output.ts';
import {probeFlags, probingFor} from './probes.ts';
import {openRunFiles} from './run-files.ts';
import {runHeadless} from './run-headless.ts';
import {openCluster} from './source.ts';
import {consentFlags} from './confirm.ts';

const runFlags = {
	set: {value: 'NAME=VALUE', isMultiple: true, description: words.set},
	seed: {value: 'NUMBER', description: words.seed},
	step: {description: words.step},
	startAt: {value: 'STEP', description: words.startAt},
	follow: {description: words.follow},
	namespace: {short: 'n', value: 'NAME', description: words.namespace},
	keep: {description: words.keep},
	...probeFlags,
	...consentFlags,
	force: {description: words.force},
	record: {value: 'FILE', description: words.record},
	junit: {value: 'FILE', description: words.junit},
	report: {value: 'FILE', description: words.report},
	...catalogFlags,
	...sourceFlags,
	...outputFlags,
} as const;

function parseAssignment(text: string): [string, string] {
	const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
	if (name === undefined || value === undefined) {
		throw new InputError(words.badSet(text), words.badSetHint);
	}

	return [name, value];
}

function optionsFrom(flags: FlagValues<typeof runFlags>) {
	const seed = parseInteger('--seed', flags.seed);
	if (seed !== undefined && seed > mostSeed) {
		throw new InputError(words.badSeed(mostSeed));
	}

	if (flags.namespace !== undefined && !flags.follow) {
		throw new InputError(words.ownNamespace, words.ownNamespaceHint);
	}

	if (flags.startAt !== undefined && flags.follow) {
		throw new InputError(words.followsAll, words.followsAllHint);
	}

	return {
		startAt: flags.startAt,
		values: Object.fromEntries(flags.set.map((text) => parseAssignment(text))),
		seed,
		shouldKeep: flags.keep,
		yes: flags.yes,
		acceptHazards: flags.acceptHazards || flags.force,
		// A student's kubectl goes where kubedrill went, unless kubedrill was told otherwise.
		hasBareCommands: flags.follow && (flags.context ?? flags.kubeconfig) === undefined,
	};
}

/** Every mistake in the files, and in the values for them, is found before a cluster is opened. */
async function loadAll(
	names: readonly string[],
	folder: string | undefined,
	{values, startAt}: ReturnType<typeof optionsFrom>,
) {
	const scenarios = await Promise.all(names.map(async (name) => loadScenario(name, {folder})));
	const outlines = scenarios.map((scenario) => readyOutline(scenario, values));
	checkValues(outlines, values);
	if (startAt !== undefined) {
		for (const outline of outlines) {
			indexOfStep(outline, startAt);
		}
	}

	return scenarios;
}

export default defineCommand({
	usage: ['run NAME|FILE...'],
	description: words.run,
	flags: runFlags,
	examples: [
		'run noexecute-taint --demo',
		'run lose-a-pod --set workload=shop/web --set minReady=2',
		'run drain-under-pdb --step --lang fr',
		'run lab-10.2 --demo --step --start-at 7',
		'run my-drill.yaml --set target=node-a --yes --junit drill.xml',
		'run drain-under-pdb --follow -n tp-k8s',
	],
	arguments: [1, Infinity],
	async run({input, flags, signal}) {
		const options = optionsFrom(flags);
		const scenarios = await loadAll(input, flags.scenarios, options).catch(spellOut);
		const probing = probingFor(scenarios, flags);
		const isInConsole = hasTerminal() && flags.output !== 'json';
		const demo = flags.demo === true ? (stageOf(scenarios, options.values) ?? true) : flags.demo;
		// Bystanders are in every namespace, so -n must not narrow what is watched.
		const source = {...flags, demo, namespace: undefined, readonly: flags.readonly || flags.follow};
		const cluster = await openCluster(source, {pace: isInConsole ? 'real' : 'instant', signal});
		const followIn = flags.follow ? (flags.namespace ?? cluster.identity.namespace) : undefined;
		if (followIn !== undefined && cluster.identity.mode !== 'live') {
			throw new InputError(words.notLive, words.notLiveHint);
		}

		const files = await openRunFiles(cluster, flags);
		const reports: RunReport[] = [];
		const runs: Runs = {
			scenarios,
			options: {...options, followIn, probing, onProgress: files.onProgress},
			isStepping: flags.step,
			onReport(report) {
				reports.push(report);
				print(isInConsole || flags.output === 'json' ? [] : summaryBlocks(report));
			},
		};
		const screen = isInConsole ? await import('../console/index.tsx') : undefined;
		const exitCode = await (screen ? screen.openConsole({cluster, signal, runs}) : runHeadless(cluster, runs, signal));
		if (flags.output === 'json') {
			log(reports.filter(({exitCode}) => exitCode > 0).flatMap((report) => summaryBlocks(report)));
			printJson({runs: reports.map((report) => runJson(report))});
		} else if (isInConsole) {
			print(reports.flatMap((report) => summaryBlocks(report)));
		}

		await files.close(reports);
		return exitCode;
	},
});
