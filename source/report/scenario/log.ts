import {mapValues} from 'es-toolkit';
import type {Checkpoint, RunProgress, StepProgress} from '../../scenario/progress.ts';
import {plainLine} from '../../base/text.ts';
import {words} from '../../words/report/scenario.ts';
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
	/** For each step that has had lines, what they told. */
	readonly #told = new Map<number, Set<string>>();

	constructor(
		/** For someone who is going to read each step, or to type it. */
		private readonly showsManifests: boolean,
	) {}

	linesOf(progress: RunProgress): string[] {
		// A student may finish a step, or leave it, after starting a later one.
		const earlier = [...this.#told.keys()].filter((index) => index < progress.current);
		return [...earlier, progress.current].flatMap((index) => this.#linesOfStep(index, progress));
	}

	#linesOfStep(index: number, progress: RunProgress): string[] {
		const {steps, phase} = progress;
		const step = steps[index];
		const told = this.#told.get(index) ?? new Set();
		// Until it pauses or runs, a step's variables may not have their values.
		const isEarly = step?.result === 'pending' && phase !== 'paused';
		if (!step || isEarly || (step.result === 'skipped' && told.size === 0) || told.has('over')) {
			return [];
		}

		const parts = Object.entries(this.#partsOf(step, index, progress)).filter(
			([key, lines]) => lines.length > 0 && !told.has(key),
		);
		const over = index < progress.current && step.result === 'passed' ? ['over'] : [];
		this.#told.set(index, new Set([...told, ...parts.map(([key]) => key), ...over]));
		return parts.flatMap(([, lines]) => lines);
	}

	#partsOf(step: StepProgress, index: number, {current, steps}: RunProgress): Record<string, string[]> {
		const {section, note, question, answer, commands, manifest, checkpoints} = step;
		const title = say(step.title);
		const isNewSection = section !== undefined && section !== steps[index - 1]?.section;
		return {
			opening: [
				...(isNewSection ? [`== ${step.number ? `${step.number.split('.')[0]}. ` : ''}${section}`] : []),
				`[${index + 1}/${steps.length}] ${step.number ? `${step.number} ` : ''}${title}`,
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
			skipped: indented([index < current && step.result === 'skipped' && `- ${title} (${words.results.skipped})`]),
			...Object.fromEntries(checkpoints.map((each, index) => [`checkpoint ${index}`, indented([verdictOf(each)])])),
			lesson: indented([step.challenge?.lesson && `→ ${step.challenge.lesson}`]),
		};
	}
}
