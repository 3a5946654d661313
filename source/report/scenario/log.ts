import {mapValues} from 'es-toolkit';
import type {Checkpoint, RunProgress, StepProgress} from '../../scenario/progress.ts';
import {plainLine} from '../../base/text.ts';
import {say} from '../../words/say.ts';
import {marked, type Blocks} from '../blocks.ts';
import {challengeParts} from '../challenge.ts';
import {textLines} from '../text.ts';
import {outputBlocks} from './summary.ts';

const indented = (blocks: Blocks) =>
	textLines(blocks)
		.flatMap((text) => text.trimEnd().split('\n'))
		.map((line) => `    ${line}`);

const verdictOf = ({title, result, saw}: Checkpoint) =>
	(result === 'passed' || result === 'failed') &&
	marked(result === 'passed' ? 'good' : 'bad', plainLine(`${say(title)} (${say(saw)})`));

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
		const isEarly = step?.result === 'pending' && phase !== 'paused';
		if (!step || isEarly || (step.result === 'skipped' && this.#told.size === 0)) {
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
		const {section, note, question, answer, commands, manifest, checkpoints} = step;
		const title = say(step.title);
		const isNewSection = section !== undefined && section !== steps[current - 1]?.section;
		return {
			opening: [
				...(isNewSection ? [`== ${step.number ? `${step.number.split('.')[0]}. ` : ''}${section}`] : []),
				`[${current + 1}/${steps.length}] ${step.number ? `${step.number} ` : ''}${title}`,
				...indented([
					step.say !== title && step.say,
					note && marked('warning', note),
					question && question !== title && marked('doubt', question),
					...commands.map((command) => `$ ${command}`),
					this.showsManifests && manifest,
				]),
			],
			...mapValues(challengeParts(step), (blocks) => indented(blocks)),
			answer: indented([answer && `→ ${answer}`]),
			output: indented(outputBlocks(step)),
			...Object.fromEntries(checkpoints.map((each, index) => [`checkpoint ${index}`, indented([verdictOf(each)])])),
			lesson: indented([step.challenge?.lesson && `→ ${step.challenge.lesson}`]),
		};
	}
}
