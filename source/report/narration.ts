// A run's steps, narration and checkpoints in a recording: each aside holds what has changed since the last.
import {isEqual, pick} from 'es-toolkit';
import * as z from 'zod';
import {isMessage, type Sayable} from '../base/message.ts';
import type {Aside, Recorder} from '../recording/recording.ts';
import type {Checkpoint, RunProgress, StepProgress} from '../scenario/progress.ts';
import {spokenLanguage, type Language} from '../words/language.ts';
import {say} from '../words/say.ts';
import {outputBlocks} from './scenario/summary.ts';
import {textLines} from './text.ts';

export const narrationTopic = 'run';

/** An author's text is as it was shown. One of ours is kept in both languages. */
const stored = (text: Sayable) => (isMessage(text) ? {en: say(text, 'en'), fr: say(text, 'fr')} : text);

const storedCheckpoint = ({title, result, saw}: Checkpoint) => ({title: stored(title), result, saw: stored(saw)});

/** With no manifest, nor any patch of a container: those hold commands and environments. */
function storedStep(step: StepProgress) {
	const {title, commands, checkpoints, output, explanation, actions, challenge} = step;
	return {
		...pick(step, ['number', 'section', 'result', 'note', 'question', 'answer', 'isRefusal']),
		title: stored(title),
		say: challenge ? [step.say, challenge.goal, ...challenge.hints].filter(Boolean).join(' ') : step.say,
		commands: commands.filter((command) => !/containers/i.test(command)),
		checkpoints: [...checkpoints, ...(challenge?.invariants ?? [])].map((each) => storedCheckpoint(each)),
		output: explanation ? textLines(outputBlocks(step)) : output.map((text) => stored(text)),
		labels: actions.flatMap((action) => (action.type === 'label' ? action.edit.key : [])),
	};
}

const storedRun = (run: RunProgress) => ({
	...pick(run, ['id', 'name', 'title', 'namespace', 'seed', 'phase', 'current', 'result', 'seconds', 'summary']),
	reason: run.reason && stored(run.reason),
	invariants: run.invariants.map((each) => storedCheckpoint(each)),
	leftovers: run.leftovers.map((text) => stored(text)),
});

/** Returns what to call with each of a run's snapshots. */
export function narrateTo(recorder: Recorder): (progress: RunProgress) => void {
	let last: {progress: RunProgress; run: unknown; steps: unknown[]} | undefined;
	return (progress) => {
		const before = last?.progress.id === progress.id ? last : undefined;
		const run = storedRun(progress);
		const steps = progress.steps.map((step, index) =>
			step === before?.progress.steps[index] ? before.steps[index] : storedStep(step),
		);
		const changed = [...steps.entries()].filter(([index, step]) => !isEqual(step, before?.steps[index]));
		if (changed.length > 0 || !isEqual(run, before?.run)) {
			recorder.aside(narrationTopic, {run, steps: changed});
		}

		last = {progress, run, steps};
	};
}

function schemaIn(language: Language) {
	const text = z.union([z.string(), z.object({en: z.string(), fr: z.string()}).transform((each) => each[language])]);
	const maybe = z.string().optional();
	const result = z.enum(['pending', 'running', 'passed', 'failed', 'skipped']);
	const checkpoints = z.array(z.object({title: text, result, saw: text}));
	const step = z
		.object({
			number: maybe,
			section: maybe,
			say: maybe,
			note: maybe,
			question: maybe,
			answer: maybe,
			title: text,
			result,
			commands: z.array(z.string()),
			checkpoints,
			output: z.array(text),
			isRefusal: z.boolean().optional(),
			labels: z.array(z.string()),
		})
		.transform(({labels, ...rest}): StepProgress => {
			const actions = labels.map((key) => ({type: 'label', nodes: [], edit: {key, value: undefined}}) as const);
			return {...rest, seconds: 0, actions};
		});
	const figure = z.number();
	const workload = z.object({
		workload: z.string(),
		moved: figure,
		desired: figure,
		lowestReady: figure,
		secondsAtZero: figure,
		secondsToRecover: z.optional(figure),
	});
	const run = z.object({
		id: z.string(),
		name: z.string(),
		title: z.string(),
		namespace: z.string(),
		seed: figure,
		current: z.int(),
		seconds: figure,
		reason: text.optional(),
		phase: z.enum(['checking', 'running', 'paused', 'cleaning', 'done']),
		result: z.enum(['passed', 'failed', 'skipped', 'refused', 'interrupted']).optional(),
		summary: z.array(workload.transform((row) => ({secondsToRecover: undefined, ...row}))),
		invariants: checkpoints,
		leftovers: z.array(text),
	});
	return z.object({run, steps: z.array(z.tuple([z.int().min(0), step]))});
}

export type Narrated = {readonly at: number; readonly aside: Aside; readonly progress: RunProgress};

/** Every snapshot of every run, oldest first. One that cannot be read is left out, as the cluster's story stands without it. */
export function narrationOf(asides: readonly Aside[], language = spokenLanguage()): Narrated[] {
	const schema = schemaIn(language);
	const snapshots: Narrated[] = [];
	for (const aside of asides) {
		const {run, steps: changes = []} = schema.safeParse(aside.data).data ?? {};
		const last = snapshots.at(-1)?.progress;
		const steps = last && last.id === run?.id ? [...last.steps] : [];
		for (const [index, step] of changes) {
			steps.splice(index, 1, step);
		}

		if (run) {
			snapshots.push({at: aside.at, aside, progress: {...run, steps}});
		}
	}

	return snapshots;
}
