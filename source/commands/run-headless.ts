// `run` without the console: a line log on standard error, and questions on the terminal if there is one.
import process from 'node:process';
import type {Cluster} from '../cluster/cluster.ts';
import {KubedrillError} from '../base/errors.ts';
import {UnsafeStepError} from '../scenario/errors.ts';
import type {Scenario} from '../scenario/load.ts';
import type {Consent, RunOptions, RunProgress, RunReport} from '../scenario/progress.ts';
import {RunLog} from '../report/scenario/log.ts';
import {runScenario} from '../scenario/runner.ts';
import {Stepper} from '../scenario/stepper.ts';
import {ask, confirmChange} from './confirm.ts';
import {log} from './output.ts';

export type Manner = {
	readonly options: Pick<RunOptions, 'language' | 'values' | 'seed' | 'shouldKeep' | 'followIn' | 'onProgress'>;
	readonly isStepping: boolean;
	readonly yes: boolean;
	readonly force: boolean;
};

async function consent(cluster: Cluster, {question, lines, hazards}: Consent, manner: Manner, signal: AbortSignal) {
	log([
		question.replace(/\?$/, ':'),
		...lines.map((line) => `  ${line}`),
		...hazards.map((text) => `  Hazard: ${text}`),
	]);
	if (hazards.length > 0 && !manner.force) {
		throw new UnsafeStepError(
			`Its NoExecute taint would harm other people’s pods: ${hazards.join(' ')}`,
			'Rehearse it on a copy with --twin, choose another node with --set, or accept the harm with --force.',
		);
	}

	try {
		await confirmChange(cluster, 'This run', {yes: manner.yes, signal});
		return true;
	} catch (error) {
		throw error instanceof KubedrillError ? new UnsafeStepError(error.message, error.hint) : error;
	}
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
		confirm: async (request) => consent(cluster, request, manner, signal),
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
