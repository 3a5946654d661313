import type {Checkpoint, RunProgress, StepProgress} from '../../scenario/progress.ts';

const marks = {passed: '✓', failed: '✕'} as const;

const indented = (text: string | undefined, prefix = '') =>
	text
		? text
				.trimEnd()
				.split('\n')
				.map((line, index) => `    ${index === 0 ? prefix : ''}${line}`)
		: [];

const verdictLines = ({title, result, saw}: Checkpoint) =>
	result === 'passed' || result === 'failed' ? [`    ${marks[result]} ${title} (${saw})`] : [];

/** Turns a run's snapshots into the lines that are new in each. */
export class RunLog {
	/** By what they tell, for the step in hand. */
	readonly #told = new Set<string>();
	#current = -1;

	constructor(
		/** For someone who is going to read each step, or to type it. */
		private readonly showsManifests: boolean,
	) {}

	linesOf(progress: RunProgress): string[] {
		const {current, steps, phase} = progress;
		if (current !== this.#current) {
			this.#current = current;
			this.#told.clear();
		}

		const step = steps[current];
		// Until it pauses or runs, a step's variables may not have their values.
		if (
			!step ||
			(step.result === 'pending' && phase !== 'paused') ||
			(step.result === 'skipped' && this.#told.size === 0)
		) {
			return [];
		}

		const parts = Object.entries(this.#partsOf(step, progress)).filter(
			([key, lines]) => lines.length > 0 && !this.#told.has(key),
		);
		for (const [key] of parts) {
			this.#told.add(key);
		}

		return parts.flatMap(([, lines]) => lines);
	}

	#partsOf(step: StepProgress, {current, steps}: RunProgress): Record<string, string[]> {
		const {section, title, say, note, question, answer, commands, manifest, output, checkpoints} = step;
		const isNewSection = section !== undefined && section !== steps[current - 1]?.section;
		const unlessTitle = (text: string | undefined) => (text === title ? undefined : text);
		return {
			opening: [
				...(isNewSection ? [`== ${section}`] : []),
				`[${current + 1}/${steps.length}] ${title}`,
				...indented(unlessTitle(say)),
				...indented(note, '! '),
				...indented(unlessTitle(question), '? '),
				...commands.map((command) => `    $ ${command}`),
				...indented(this.showsManifests ? manifest : undefined),
			],
			answer: indented(answer, '→ '),
			...Object.fromEntries(output.map((line, index) => [`output ${index}`, [`    ${line}`]])),
			...Object.fromEntries(checkpoints.map((each, index) => [`checkpoint ${index}`, verdictLines(each)])),
		};
	}
}
