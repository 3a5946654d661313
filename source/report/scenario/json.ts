import {pick} from 'es-toolkit';
import type {RunReport} from '../../scenario/progress.ts';
import {allInvariants} from '../challenge.ts';
import {probesJson} from '../probes.ts';
import {textLines} from '../text.ts';
import {explanationBlocks} from '../why.ts';
import {storedTitle} from './language.ts';
import {scoresJson} from './scores.ts';

/** One run, as `run -o json` prints it. */
export const runJson = (run: RunReport) => ({
	...pick(run, ['name', 'title', 'result']),
	reason: run.reason,
	...pick(run, ['id', 'namespace', 'seed', 'seconds']),
	steps: run.steps.map((step) => ({
		title: storedTitle(step.title),
		...pick(step, ['number', 'result', 'seconds', 'commands', 'checkpoints']),
		output: [...step.output, ...textLines(step.explanation ? explanationBlocks(step.explanation, 'en') : [])],
		challenge: step.challenge && pick(step.challenge, ['goal', 'hints']),
	})),
	invariants: allInvariants(run),
	workloads: run.summary,
	thresholds: scoresJson(run.scores),
	probes: probesJson(run.probes),
	leftovers: run.leftovers,
	undoCommand: run.undoCommand,
});
