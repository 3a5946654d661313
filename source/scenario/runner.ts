import {randomInt} from 'node:crypto';
import {InputError} from '../base/errors.ts';
import {newRun} from '../operations/run.ts';
import {message} from '../base/message.ts';
import {Follower} from './follow/follower.ts';
import {outlineOf, type Outline} from './outline.ts';
import {ScenarioRun} from './play/scenario-run.ts';
import {newRunState} from './play/run-state.ts';
import type {RunOptions, RunReport} from './progress.ts';
import {indexOfStep} from './sections.ts';
import type {Scenario} from './source-file.ts';
import {Stepper} from './stepper.ts';
import {subjectScopeOf} from './subject/declared.ts';

export const mostSeed = 2 ** 31 - 1;

/** The scenario as it will be played with these values. Throws if they are wrong for it, or one is missing. */
export function readyOutline(scenario: Scenario, values: Readonly<Record<string, string>>): Outline {
	const outline = outlineOf(scenario, values);
	const missing = [...outline.required].find((name) => !Object.hasOwn(values, name));
	if (missing !== undefined) {
		throw new InputError(message('variable-unset', outline.root.name, missing));
	}

	return outline;
}

/** Checks, confirms, plays and reverts a scenario. However it ends, it resolves with a report once it has cleaned up. */
export async function runScenario(scenario: Scenario, options: RunOptions): Promise<RunReport> {
	const {values = {}, seed = randomInt(1e6), stepper = new Stepper(), startAt} = options;
	const outline = readyOutline(scenario, values);
	if (options.followIn !== undefined && outline.steps.some(({written}) => written?.challenge)) {
		throw new InputError(message('challenge-not-followed'));
	}

	if (options.followIn !== undefined && outline.scopes.some((scope) => subjectScopeOf(scope))) {
		throw new InputError(message('subject-not-followed'));
	}

	stepper.destination = startAt === undefined ? 0 : indexOfStep(outline, startAt);
	await options.cluster.loaded();
	let report: RunReport | undefined;
	while (!report) {
		report = await playOnce(outline, {...options, values, seed, stepper});
	}

	return report;
}

async function playOnce(
	outline: Outline,
	options: RunOptions & Required<Pick<RunOptions, 'values' | 'seed' | 'stepper'>>,
) {
	const {cluster, followIn, values, seed, language, inEnglish} = options;
	const run = newRun(outline.root.name, cluster.now());
	const namespace = followIn ?? `kubedrill-${run.id}`;
	const isFollowing = followIn !== undefined;
	const {mode, flags: ofCluster = []} = cluster.identity;
	const flags = mode === 'live' && !options.hasBareCommands ? ofCluster : [];
	const script = {
		outline,
		run,
		namespace,
		values,
		seed,
		language,
		inEnglish,
		isFollowing,
		flags,
		isLive: mode === 'live',
	};
	const runState = newRunState(cluster, script);
	try {
		return await new (isFollowing ? Follower : ScenarioRun)(runState, options).run();
	} finally {
		runState.chronicle.close();
		runState.subjects.close();
	}
}
