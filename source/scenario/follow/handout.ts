import {compact, sumBy} from 'es-toolkit';
import {parseLabelEdit} from '../../api/labels.ts';
import {parseTaintEdit} from '../../api/taints.ts';
import {isFields} from '../../base/fields.ts';
import {plainLine} from '../../base/text.ts';
import type {Action} from '../../operations/action.ts';
import type {Scene} from '../expect/observation.ts';
import {translate, type Text} from '../language.ts';
import type {RunState} from '../play/run-state.ts';
import type {StepProgress} from '../progress.ts';
import {handout as handoutSchema, type Handout} from '../schema/handout.ts';
import {hasVariables, listOf, substitute} from '../variables.ts';
import {Pursuit, type Cast} from './pursuit.ts';
import {isAboutNodes} from './signs.ts';
import type {Trail} from './trail.ts';

/** The scenario's handout with its parameters filled in, if it has one. It was checked with the file. */
export function handoutOf({outline: {root}, bindings}: RunState): Handout | undefined {
	const {value} = root.scenario.source;
	const {data} = handoutSchema.safeParse(isFields(value) && value.handout);
	return data && (bindings.fill(root, data) as Handout);
}

type Part = {readonly step: Handout[number]; readonly pursuits: readonly Pursuit[]};

/** What the step puts on nodes that are not known beforehand. */
function marksOf({checkpoints}: Handout[number]): Action[] {
	const signs = checkpoints.flatMap(({after = [], see}) => [...after, see].flat()).filter((sign) => isAboutNodes(sign));
	const nodes: string[] = [];
	return signs.flatMap(({label, taint, cordoned}) =>
		compact<Action | false | '' | undefined>([
			label && !hasVariables(label) && {type: 'label', nodes, edit: parseLabelEdit(label)},
			taint && !hasVariables(taint) && {type: 'taint', nodes, edit: parseTaintEdit(taint)},
			cordoned && {type: 'cordon', nodes},
		]),
	);
}

function progressOf({step, pursuits}: Part, language: string): StepProgress {
	const ofStep = Object.fromEntries(pursuits.toReversed().flatMap(({cast}) => Object.entries(cast)));
	const fill = (text: string, cast?: Cast) => String(substitute(text, (name) => cast?.[name] ?? ofStep[name]));
	const title = (text: Text, cast?: Cast) => plainLine(fill(translate(text, language), cast));
	const isBegun = pursuits.some(({result}) => result !== 'pending');
	const isWhole = pursuits.every(({isOver}) => isOver);
	return {
		title: title(step.title),
		result: isWhole ? 'passed' : isBegun ? 'running' : 'pending',
		seconds: 0,
		say: step.say && fill(translate(step.say, language)),
		commands: listOf(step.commands).map((command) => plainLine(fill(command))),
		actions: marksOf(step),
		checkpoints: pursuits.map(({result, saw, cast}, index) => ({
			title: title(step.checkpoints[index]?.title ?? '', cast),
			result,
			saw,
		})),
		output: [],
	};
}

/** Watches for all the checkpoints of a handout at once, so that neither pace nor order matters. */
export class HandoutTrail implements Trail {
	steps: readonly StepProgress[];
	readonly #parts: readonly Part[];
	readonly #firstSeen: Scene['firstSeen'] = new Map();
	/** The furthest step of which something was already there at the first look. */
	#joinedAt: number | undefined;
	/** The first step that was seen to go forward after that. */
	#resumedAt: number | undefined;

	constructor(
		private readonly runState: RunState,
		handout: Handout,
	) {
		const {cluster, language, namespace} = runState;
		const own = cluster.state.get('Namespace', namespace);
		const isFresh = !own || own.deletesAt !== undefined;
		this.#parts = handout.map((step) => ({
			step,
			pursuits: step.checkpoints.map((checkpoint) => new Pursuit(checkpoint, cluster.now(), isFresh)),
		}));
		this.steps = this.#parts.map((part) => progressOf(part, language));
		this.#joinedAt = isFresh ? 0 : undefined;
	}

	get furthest(): number {
		return this.steps.findLastIndex(({result}) => result !== 'pending');
	}

	get actions(): Action[] {
		const nodes = this.runState.cluster.state.nodes().map(({name}) => name);
		const marks = this.steps.flatMap(({actions}) => actions).filter(({type}) => type !== 'cordon' || this.#joinedAt);
		return marks.map((action) => ({...action, nodes}));
	}

	look(): void {
		const {cluster, namespace, chronicle, language, run} = this.runState;
		const {timeline} = chronicle;
		const fixed = {namespace, timeline, since: run.startedAt, confinement: undefined};
		const scene = {...fixed, state: cluster.state, firstSeen: this.#firstSeen};
		for (const [index, part] of this.#parts.entries()) {
			const headway = () => sumBy(part.pursuits, ({stage, isOver}) => stage + Number(isOver));
			const before = headway();
			for (const pursuit of part.pursuits.filter(({isOver}) => !isOver)) {
				pursuit.look(scene, cluster.now());
			}

			if (headway() !== before) {
				this.steps = this.steps.with(index, progressOf(part, language));
				this.#resumedAt ??= this.#joinedAt ? index : undefined;
			}
		}

		this.#joinedAt ??= Math.max(0, this.furthest);
	}

	/** Someone who was already at work is not blamed for what came before the following began. */
	isExcused(index: number): boolean {
		const isMissed = this.#joinedAt ? index <= this.#joinedAt || index < (this.#resumedAt ?? 0) : false;
		return isMissed || this.#parts[index]?.step.optional === true;
	}
}
