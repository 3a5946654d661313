// A Deployment or a budget, from a few fields.
import {partition} from 'es-toolkit';
import mergePatch from 'json-merge-patch';
import {keyOf, splitWorkloadId, type Kind} from '../../api/kinds.ts';
import type {ApiObject} from '../../api/objects.ts';
import {isAmount} from '../../api/quantity.ts';
import {ifAny} from '../../api/read/prune.ts';
import type {Budget} from '../../api/records.ts';
import {formatSelector, parseSelector} from '../../api/selector.ts';
import {InputError} from '../../base/errors.ts';
import type {Fields} from '../../base/fields.ts';
import {message} from '../../base/message.ts';
import type {Action} from '../../operations/action.ts';
import {kubectlArgumentsOf} from '../../operations/describe.ts';
import {differences, editablePartOf, plainCopy} from '../../operations/differences.ts';
import {nameOf} from '../../operations/journalled-write.ts';
import {words} from '../../words/console/improvise.ts';
import {askForm, type Row} from '../shell/form.ts';
import type {Session} from '../shell/session.ts';
import {applyByHand, type Apply} from './apply.ts';
import {checkReplicas} from './by-hand.ts';
import {currentNamespace} from './selected.ts';

const must = (isRight: (text: string) => boolean, problem: (text: string) => string) => (text: string) => {
	if (!isRight(text)) {
		throw new InputError(problem(text));
	}
};

const checkName = must((text) => /^[a-z\d]([a-z\d.-]{0,61}[a-z\d])?$/.test(text), words.notName);
const checkAmount = must((text) => text === '' || (isAmount(text) && !text.startsWith('-')), words.notAmount);
const checkCount = must((text) => /^(\d{0,6}|\d{1,2}%|100%)$/.test(text), words.notCount);

const namingRows = (namespace: string, name = '') => ({
	name: {label: words.name, initial: name, check: checkName},
	namespace: {
		label: 'Namespace',
		initial: namespace,
		check: checkName,
	},
});

function creation({cluster}: Session, object: ApiObject & {kind: Kind}, ...commands: string[][]): Apply {
	const target = {kind: object.kind, name: '', ...object.metadata};
	if (cluster.state.get(target.kind, keyOf(target))) {
		throw new InputError(words.exists(nameOf(target)));
	}

	return {type: 'apply', objects: [plainCopy(object)], title: message('action-create', nameOf(target)), commands};
}

export async function createDeployment(session: Session): Promise<void> {
	const action = await askForm(session, {
		title: words.newDeployment,
		rows: {
			...namingRows(currentNamespace(session)),
			replicas: {label: words.replicas, initial: '2', check: checkReplicas},
			image: {
				label: 'Image',
				initial: 'registry.k8s.io/pause:3.10',
				check: must(
					(text) => /^\S+$/.test(text),
					() => words.noImage,
				),
			},
			cpu: {label: 'CPU', hint: words.cpuHint, check: checkAmount},
			memory: {label: words.memory, hint: words.memoryHint, check: checkAmount},
		},
		build({name, namespace, replicas, image, cpu, memory}) {
			const labels = {app: name};
			const requests = cpu || memory ? {cpu: cpu || undefined, memory: memory || undefined} : undefined;
			const containers = [{name: name.replaceAll('.', '-'), image, resources: {requests}}];
			const spec = {
				replicas: Number(replicas),
				selector: {matchLabels: labels},
				template: {metadata: {labels}, spec: {containers}},
			};
			const object = {apiVersion: 'apps/v1', kind: 'Deployment', metadata: {name, namespace, labels}, spec} as const;
			const command = ['create', 'deployment', name, '-n', namespace, `--image=${image}`, `--replicas=${replicas}`];
			const amounts = [cpu && `cpu=${cpu}`, memory && `memory=${memory}`].filter(Boolean).join(',');
			const resources = ['set', 'resources', `deployment/${name}`, '-n', namespace, `--requests=${amounts}`];
			return creation(session, object, command, requests ? resources : []);
		},
	});
	await (action && applyByHand(session, action));
}

/** Equalities become `matchLabels`, as a person would write them. */
function selectorFrom(text: string) {
	const all = parseSelector(text).matchExpressions ?? [];
	const isAlone = (key: string) => all.filter((other) => other.key === key).length === 1;
	const [equalities, others] = partition(
		all,
		({key, operator, values}) => operator === 'In' && values?.length === 1 && isAlone(key),
	);
	const matchLabels = Object.fromEntries(equalities.map(({key, values}) => [key, values?.[0]]));
	return {matchLabels: equalities.length > 0 ? matchLabels : undefined, matchExpressions: ifAny(others)};
}

type Limits = Record<'selector' | 'minAvailable' | 'maxUnavailable', string>;

function limitRows({selector, minAvailable, maxUnavailable}: Budget['spec']): Record<keyof Limits, Row> {
	const initial = selector ? formatSelector(selector) : '';
	const check = (text: string) =>
		text === '' && (initial !== '' || !selector) ? refuse(words.noSelector) : parseSelector(text);
	const count = {hint: words.countHint, check: checkCount};
	return {
		selector: {label: words.selector, initial, hint: words.selectorHint, check},
		minAvailable: {label: 'minAvailable', initial: String(minAvailable ?? ''), ...count},
		maxUnavailable: {label: 'maxUnavailable', initial: String(maxUnavailable ?? ''), ...count},
	};
}

function refuse(problem: string): never {
	throw new InputError(problem);
}

function countsFrom({minAvailable, maxUnavailable}: Limits) {
	const countOf = (text: string) => (/^\d+$/.test(text) ? Number(text) : text || undefined);
	return Boolean(minAvailable) === Boolean(maxUnavailable)
		? refuse(words.oneCount)
		: {minAvailable: countOf(minAvailable), maxUnavailable: countOf(maxUnavailable)};
}

async function askNewBudget(session: Session): Promise<Apply | undefined> {
	const {target, cluster} = session;
	const id = target.workload ?? target.pod?.workload;
	const {namespace, name} = id ? splitWorkloadId(id) : {namespace: currentNamespace(session), name: ''};
	const labels = (target.pod ?? cluster.state.podsOf(id ?? '')[0])?.labels;
	const selector = cluster.state.workload(id ?? '')?.spec.selector ?? (labels && {matchLabels: labels});
	return askForm(session, {
		title: words.newBudget,
		rows: {...namingRows(namespace, name), ...limitRows({selector, maxUnavailable: 1})},
		start: selector ? 'maxUnavailable' : 'name',
		build(texts) {
			const metadata = {name: texts.name, namespace: texts.namespace};
			const spec = {selector: selectorFrom(texts.selector), ...countsFrom(texts)};
			const limit = texts.minAvailable
				? `--min-available=${texts.minAvailable}`
				: `--max-unavailable=${texts.maxUnavailable}`;
			const command = ['create', 'pdb', texts.name, '-n', texts.namespace, `--selector=${texts.selector}`, limit];
			return creation(session, {apiVersion: 'policy/v1', kind: 'PodDisruptionBudget', metadata, spec}, command);
		},
	});
}

async function askBudgetEdit(session: Session, budget: Budget): Promise<Apply | undefined> {
	const original = await session.cluster.fetch(budget);
	const before = editablePartOf(original);
	const rows = limitRows(before.spec as Budget['spec']);
	return askForm(session, {
		title: words.editBudget(budget.key),
		rows,
		start: rows.minAvailable.initial ? 'minAvailable' : 'maxUnavailable',
		build(texts): Apply {
			const selector = texts.selector === rows.selector.initial ? {} : {selector: selectorFrom(texts.selector)};
			const object = plainCopy({...before, spec: {...(before.spec as Fields), ...selector, ...countsFrom(texts)}});
			if (differences(before, object).length === 0) {
				refuse(words.noChange);
			}

			const patch: Action = {type: 'patch', target: budget, patch: mergePatch.generate(before, object) as Fields};
			const title = message('action-edit', nameOf(budget));
			return {type: 'apply', objects: [object], originals: [original], title, commands: [kubectlArgumentsOf(patch)]};
		},
	});
}

/** Edits the budget under the cursor, or else makes one, for the workload there if there is one. */
export async function budgetForm(session: Session): Promise<void> {
	const {budget} = session.target;
	const action = await (budget ? askBudgetEdit(session, budget) : askNewBudget(session));
	await (action && applyByHand(session, action));
}
