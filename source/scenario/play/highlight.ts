// Which lines of a step's manifest teach something.
import {uniq} from 'es-toolkit';
import {isMap, isPair, isScalar, LineCounter, parseAllDocuments, visit, type Document, type Node} from 'yaml';
import {isFields} from '../../base/fields.ts';
import {message} from '../../base/message.ts';
import {plainLine} from '../../base/text.ts';
import {expand} from '../manifests/shorthand.ts';
import type {Highlight} from '../progress.ts';
import {suggestionFor, type Flaw, type Path} from '../schema/mistakes.ts';
import type {Step} from '../schema/step.ts';
import type {Scenario} from '../source-file.ts';
import {hasVariables, listOf} from '../variables.ts';

const placementRules = ['nodeSelector', 'nodeName', 'topologySpreadConstraints', 'tolerations', 'priorityClassName'];
const affinities = ['nodeAffinity', 'podAffinity', 'podAntiAffinity'];
const policies = ['minAvailable', 'maxUnavailable', 'hard', 'limits'];

/** The first of these groups that the author wrote a field of is the lesson. */
const lessons = [
	[
		...[...placementRules, ...policies].map((field) => `spec.${field}`),
		...affinities.map((field) => `affinity.${field}`),
		'PriorityClass.value',
		'preemptionPolicy',
	],
	['spec.volumes'],
	['containers.resources'],
	['spec.replicas'],
];

/** Every field's path, with dots and without list positions. */
function pathsIn(value: unknown, above: string): string[] {
	if (Array.isArray(value)) {
		return value.flatMap((item) => pathsIn(item, above));
	}

	const entries = isFields(value) ? Object.entries(value) : [];
	return entries.flatMap(([key, item]) => [`${above}.${key}`, ...pathsIn(item, `${above}.${key}`)]);
}

const endsIn = (path: string, field: string) => `.${path}`.endsWith(`.${field}`);

const appliedBy = ({apply}: Step, {manifests}: Scenario) =>
	listOf(apply).flatMap((item): unknown => (typeof item === 'string' ? manifests.get(item) : item));

const pathsOfAll = (objects: readonly unknown[]) =>
	objects.flatMap((object) => pathsIn(object, isFields(object) ? String(object.kind) : ''));

/** A field that the step did not write would be passed over without a word. */
export function highlightFlaws(step: Step, scenario: Scenario, path: Path): Flaw[] {
	const fields = listOf(step.highlight).filter((field) => !hasVariables(field));
	const objects = () => [...appliedBy(step, scenario), ...listOf(step.deploy).map((each) => expand(each))];
	const paths = fields.length > 0 ? pathsOfAll(objects()) : [];
	const names = uniq(paths.map((each) => each.slice(each.lastIndexOf('.') + 1)));
	return fields
		.filter((field) => !paths.some((each) => endsIn(each, field)))
		.map((field) => ({
			path: [...path, 'highlight'],
			text: message('highlight-unknown', plainLine(field)),
			hint: names.length > 0 ? suggestionFor(field, names) : undefined,
		}));
}

/** What the run adds to keep its pods in bounds is no part of the lesson, so this goes by the file. */
function fieldsTaught(step: Step, scenario: Scenario): string[] {
	const written: unknown[] = [
		...appliedBy(step, scenario),
		...listOf(step.deploy).map(({spec, requests, limits}) => ({
			spec: {replicas: 1, ...spec, containers: (requests ?? limits) && {resources: {}}},
		})),
	];
	const paths = pathsOfAll(written);
	const taught = lessons.map((fields) => fields.filter((field) => paths.some((path) => endsIn(path, field))));
	return taught.find((fields) => fields.length > 0) ?? [];
}

function highlightsIn(document: Document, fields: readonly string[], lines: LineCounter): Highlight[] {
	const [kind, name] = [String(document.get('kind')), String(document.getIn(['metadata', 'name']))];
	const found: Highlight[] = [];
	visit(document, {
		// eslint-disable-next-line @typescript-eslint/naming-convention
		Pair(_, {key, value}, ancestors) {
			const above = ancestors.flatMap((node) => (isPair(node) ? String(node.key) : []));
			if (!isScalar(key) || !fields.some((field) => endsIn([kind, ...above, String(key)].join('.'), field))) {
				return undefined;
			}

			const [start = 0, keyEnd = 0] = key.range ?? [];
			const end = (value as Node | undefined)?.range?.[1] ?? keyEnd;
			found.push({kind, name, from: lines.linePos(start).line - 1, to: lines.linePos(end - 1).line});
			return visit.SKIP;
		},
	});
	return found;
}

/** The fields that the step names, else the rules that it was written for, else whatever its objects ask for. */
export function highlightsOf(manifest: string, step: Step, scenario: Scenario): Highlight[] {
	const lineCounter = new LineCounter();
	const documents = parseAllDocuments(manifest, {lineCounter}).filter(({contents}) => isMap(contents));
	const choices = [listOf(step.highlight), fieldsTaught(step, scenario), ['spec', 'data']];
	const found = choices.map((fields) => documents.flatMap((document) => highlightsIn(document, fields, lineCounter)));
	return found.find((highlights) => highlights.length > 0) ?? [];
}
