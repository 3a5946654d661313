// `run` without the console: a line log on standard error, and questions on the terminal if there is one.
import process from 'node:process';
import type {Cluster} from '../cluster/cluster.ts';
import type {Scenario} from '../scenario/load.ts';
import type {RunOptions, RunProgress, RunQuestion, RunReport} from '../scenario/progress.ts';
import {RunLog} from '../report/scenario/log.ts';
import {runScenario} from '../scenario/runner.ts';
import {Stepper} from '../scenario/stepper.ts';
import {confirmationOf} from '../report/scenario/question.ts';
import {item} from '../report/blocks.ts';
import {ask, terminalQuestion} from './confirm.ts';
import {log} from './output.ts';

export type Manner = {readonly options: Omit<RunOptions, 'cluster'>; readonly isStepping: boolean};

function questionOn(cluster: Cluster, question: RunQuestion, manner: {yes?: boolean; signal: AbortSignal}) {
	const {name, origin} = cluster.identity;
	const {title, lines, hazards} = confirmationOf(question);
	const details = [...lines, ...hazards.map((text) => `Hazard: ${text}`)];
	return terminalQuestion(cluster, 'This run', [item(`${title} on context ${name} (${origin}):`, details)], manner);
}

async function advanceOnEnter(stepper: Stepper, signal: AbortSignal): Promise<void> {
	// Ctrl-C ends the question, and the run with it.
	await ask('    Enter goes on.', signal).catch(() => undefined);
	stepper.advance();
}

export async function runHeadless(
	cluster: Cluster,
	scenario: Scenario,
	manner: Manner,
	signal: AbortSignal,
): Promise<RunReport> {
	const {options, isStepping} = manner;
	const stepper = new Stepper(isStepping && process.stdin.isTTY);
	const runLog = new RunLog(isStepping || options.followIn !== undefined);
	let before: RunProgress | undefined;
	return runScenario(scenario, {
		...options,
		cluster,
		signal,
		stepper,
		question: (question) => questionOn(cluster, question, {yes: options.yes, signal}),
		onProgress(progress) {
			const {title, namespace, seed, phase} = progress;
			const isNew = phase !== before?.phase;
			log([
				...(before ? [] : [`${title}: on ${cluster.identity.name}, in namespace ${namespace}, seed ${seed}`]),
				...runLog.linesOf(progress),
				...(isNew && phase === 'cleaning' && progress.current >= 0 && !options.shouldKeep && !options.followIn
					? ['Cleaning up']
					: []),
			]);
			before = progress;
			options.onProgress?.(progress);
			if (isNew && phase === 'paused') {
				void advanceOnEnter(stepper, signal);
			}
		},
		report(progress) {
			if (progress.type === 'left') {
				log(`Left: ${progress.text}`);
			} else if (progress.type === 'evicted') {
				log(`    ${progress.pod.name} evicted`);
			}
		},
	});
}
