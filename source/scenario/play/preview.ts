// What is shown of a step before it runs.
import {stringify} from 'yaml';
import {isFields} from '../../base/fields.ts';
import {plainLine, plainText} from '../../base/text.ts';
import type {Action} from '../../operations/action.ts';
import {kubectl, kubectlFor} from '../../operations/describe.ts';
import {challengePreview} from '../challenge/preview.ts';
import {inWords, titleOf} from '../expect/observe.ts';
import {translate, type Text} from '../language.ts';
import type {PlannedStep} from '../outline.ts';
import type {RunProgress, StepProgress} from '../progress.ts';
import {actionFields, type Step} from '../schema/step.ts';
import {numberOf} from '../sections.ts';
import {variablesSetBy} from '../step-rules.ts';
import {listOf} from '../variables.ts';
import {message, type Sayable} from '../../base/message.ts';
import {objectsIn} from './effects.ts';
import {highlightsOf} from './highlight.ts';
import {resolveStep, type InScope, type RunState} from './run-state.ts';

const telling = ['name', 'as', 'node', 'nodes', 'zone', 'object', 'workload', 'pods', 'with', 'replicas'];

/** The few words that tell one action from another of its kind. */
function gistOf(given: unknown): string {
	if (!isFields(given)) {
		return Array.isArray(given) ? given.map((item) => gistOf(item)).join(', ') : String(given);
	}

	if (isFields(given.metadata)) {
		return `${String(given.kind).toLowerCase()}/${String(given.metadata.name)}`;
	}

	const parts = telling.map((key) => given[key]).filter((part) => part !== undefined && !isFields(part));
	return inWords('name' in given ? given.name : parts);
}

function stepTitle(step: Step, language: string): Sayable {
	const [action, given] = Object.entries(step).find(([key]) => key in actionFields) ?? [];
	const checkpoints = listOf(step.expect).map((expectation) => titleOf(expectation, language));
	const own = step.title ?? step.ask?.question ?? (action || checkpoints.length > 0 ? undefined : step.say);
	if (own !== undefined) {
		return plainLine(translate(own, language));
	}

	if (action) {
		return message('title-action', action, plainLine(gistOf(given)));
	}

	return checkpoints.length > 0 ? message('saw-all', checkpoints) : message('title-tidy');
}

export function previewOf(turn: InScope, actions: readonly Action[] = []): StepProgress {
	const {cluster, scope, language, namespace, isFollowing, flags} = turn;
	const step = resolveStep(turn);
	const said = (text: Text | undefined) => text && translate(text, language);
	const documents = objectsIn(actions).map((each) => stringify(each, {aliasDuplicateObjects: false, version: '1.1'}));
	const manifest = documents.length > 0 ? plainText(documents.join('---\n')) : undefined;
	const lacksNamespace = isFollowing && documents.length > 0 && !cluster.state.get('Namespace', namespace);
	const commands = [
		...(lacksNamespace ? [kubectl(...flags, 'create', 'namespace', namespace)] : []),
		...actions.flatMap((action) => kubectlFor(action, flags)),
	];
	return {
		title: stepTitle(step, language),
		number: numberOf(turn),
		section: scope.parent && plainLine(translate(scope.title, language)),
		result: 'pending',
		seconds: 0,
		say: said(step.say),
		note: said(step.note),
		question: said(step.ask?.question),
		commands: commands.map((command) => plainLine(command)),
		manifest,
		highlights: manifest === undefined ? undefined : highlightsOf(manifest, step, scope.scenario),
		actions,
		checkpoints: listOf(step.expect).map((each) => ({title: titleOf(each, language), result: 'pending', saw: ''})),
		output: [],
		isRefusal: step.refused !== undefined,
		...challengePreview(turn, step),
	};
}

/** After a step has bound variables, the steps to come with those filled in, up to one that binds them again. */
export function previewsAfter(runState: RunState, {current: index, steps: shown}: RunProgress) {
	const {steps} = runState.outline;
	const {scope, written = {}} = steps[index] ?? {};
	const bound = variablesSetBy(written);
	if (bound.length === 0) {
		return shown;
	}

	const rebinds = (step: PlannedStep) =>
		step.scope === scope && variablesSetBy(step.written ?? {}).some((name) => bound.includes(name));
	const end = steps.findIndex((step, other) => other > index && rebinds(step));
	const fresh = steps.slice(index + 1, end === -1 ? undefined : end).map((step) => previewOf({...runState, ...step}));
	return shown.toSpliced(index + 1, fresh.length, ...fresh);
}
