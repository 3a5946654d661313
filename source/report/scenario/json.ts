import type {RunReport} from '../../scenario/progress.ts';

/** One run, as `run -o json` prints it. */
export const runJson = (run: RunReport) => ({
	name: run.name,
	title: run.title,
	result: run.result,
	reason: run.reason,
	id: run.id,
	namespace: run.namespace,
	seed: run.seed,
	seconds: run.seconds,
	steps: run.steps.map(({title, result, seconds, commands, checkpoints, output}) => ({
		title,
		result,
		seconds,
		commands,
		checkpoints,
		output,
	})),
	invariants: run.invariants,
	workloads: run.summary,
	leftovers: run.leftovers,
	undoCommand: run.undoCommand,
});
