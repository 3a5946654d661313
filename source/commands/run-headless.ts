// `run` without the console: a line log on standard error, and questions on the terminal if there is one.
import process from 'node:process';
import type {Cluster} from '../cluster/cluster.ts';
import {RunLog} from '../report/scenario/log.ts';
import {runScenario} from '../scenario/runner.ts';
import {Stepper} from '../scenario/stepper.ts';
import {confirmationOf} from '../report/scenario/question.ts';
import {item} from '../report/blocks.ts';
import {words} from '../words/commands/scenarios.ts';
import {say} from '../words/say.ts';
import type {Scenario} from '../scenario/source-file.ts';
import {runLanguage} from '../report/scenario/language.ts';
import type {RunProgress, RunQuestion, Runs} from '../scenario/progress.ts';
import {ask, terminalQuestion, type Manner} from './confirm.ts';
import {hintsOnEnter} from './hints.ts';
import {log} from './output.ts';
import {logProbes} from './probes.ts';

function questionOn(cluster: Cluster, question: RunQuestion, manner: Manner) {
	const {name, origin} = cluster.identity;
	const {title, lines, hazards} = confirmationOf(question);
	const details = [...lines, ...hazards.map((text) => words.hazard(text))];
	return terminalQuestion(cluster, words.thisRun, [item(words.where(title, name, say(origin)), details)], manner);
}

async function advanceOnEnter(stepper: Stepper, signal: AbortSignal): Promise<void> {
	// Ctrl-C ends the question, and the run with it.
	await ask(`    ${words.enter}`, signal).catch(() => undefined);
	stepper.advance();
}

async function runOne(cluster: Cluster, scenario: Scenario, runs: Runs, signal: AbortSignal) {
	const {options = {}, isStepping = false} = runs;
	const stepper = new Stepper(isStepping && process.stdin.isTTY);
	const runLog = new RunLog(isStepping || options.followIn !== undefined);
	const offerHints = hintsOnEnter();
	let before: RunProgress | undefined;
	return runScenario(scenario, {
		...runLanguage,
		...options,
		cluster,
		signal,
		stepper,
		question: (question) => questionOn(cluster, question, {yes: options.yes, signal}),
		onProgress(progress) {
			const {title, namespace, visited = namespace, seed, phase} = progress;
			const isNew = phase !== before?.phase;
			const isCleaning = isNew && phase === 'cleaning' && progress.current >= 0;
			log([
				!before && words.begins(title, cluster.identity.name, visited, seed),
				...runLog.linesOf(progress),
				isCleaning && !options.shouldKeep && !options.followIn && words.cleaning,
			]);
			before = progress;
			offerHints(progress);
			options.onProgress?.(progress);
			if (isNew && phase === 'paused') {
				void advanceOnEnter(stepper, signal);
			}
		},
		report(progress) {
			if (progress.type === 'left') {
				log(words.left(say(progress.text)));
			} else if (progress.type === 'evicted') {
				log(`    ${words.evicted(progress.pod.name)}`);
			}
		},
	});
}

/** Resolves with the worst exit code. */
export async function runHeadless(cluster: Cluster, runs: Runs, signal: AbortSignal): Promise<number> {
	let exitCode = 0;
	logProbes(cluster);
	for (const scenario of runs.scenarios) {
		if (!signal.aborted) {
			const report = await runOne(cluster, scenario, runs, signal);
			exitCode = Math.max(exitCode, report.exitCode);
			runs.onReport?.(report);
		}
	}

	return exitCode;
}
