// Reads `--accept-file`. People write this file from memory, so the usual other spellings mean the same.
import {omit} from 'es-toolkit';
import type {Acceptance} from '../audit/gate/acceptances.ts';
import {isFields, type Fields} from '../base/fields.ts';
import {message} from '../base/message.ts';
import {nameOf, readText} from '../files/text.ts';
import {parseYaml, type YamlDocument} from '../files/yaml-positions.ts';
import {causeNames} from '../forecast/causes.ts';
import {check, type Flaw, type Path} from '../scenario/schema/mistakes.ts';
import {errorAt} from './flawed-file.ts';
import {entrySchema, formatVersion, headerSchema} from './accept-schema.ts';

const listNames = /^(?:accept(?:ed|s|ances)?(?:[-_]?risks)?|risks|entries|exceptions|items)$/i;

const spellings = [
	['expires', /^(?:expir(?:es|y|ation)(?:[-_]?(?:at|on|date))?|until)$/i],
	['workload', /^(?:workloads?|accept|risk|target|match|name|id)$/],
	['cause', /^causes?$/],
] as const;

const fieldFor = (key: string) => spellings.find(([, pattern]) => pattern.test(key))?.[0] ?? key;

/** For people alone. */
const remarks = /^(?:ticket|issue|links?|url|notes?|comments?|description)$/i;

const isCause = (word: unknown) => (causeNames as readonly unknown[]).includes(word);

/** A field that is given twice keeps its other spelling, which is then refused. Empty ones are left out. */
function respelt(entry: Fields): Fields {
	const keys = Object.keys(entry).filter((key) => entry[key] !== null && !remarks.test(key));
	const isAlone = (key: string) => keys.filter((other) => fieldFor(other) === fieldFor(key)).length === 1;
	const fields = Object.fromEntries(keys.map((key) => [isAlone(key) ? fieldFor(key) : key, entry[key]]));
	// As with `--accept`, one word may be either.
	return isCause(fields.workload) && !fields.cause ? {...omit(fields, ['workload']), cause: fields.workload} : fields;
}

type Written = {readonly path: Path; readonly value: unknown};
type Refuse = (flaw: Flaw) => never;

/** A list of entries, or a mapping from what each accepts to the rest of it. */
function itemsOf({path, value}: Written, refuse: Refuse): Written[] {
	if (Array.isArray(value)) {
		return value.map((item: unknown, index) => ({path: [...path, index], value: item}));
	}

	if (!isFields(value)) {
		return value === null ? [] : refuse({path, text: message('accept-not-a-list')});
	}

	return Object.entries(value).map(([key, item]) =>
		isFields(item)
			? {path: [...path, key], value: {workload: key, ...item}}
			: refuse({path: [...path, key], isKey: true, text: message('accept-not-a-list')}),
	);
}

function entriesIn(value: unknown, refuse: Refuse): Written[] {
	if (!isFields(value)) {
		return itemsOf({path: [], value}, refuse);
	}

	if (Number(value.version ?? formatVersion) !== formatVersion) {
		refuse({path: ['version'], text: message('accept-version', formatVersion)});
	}

	const body = omit(value, ['version', '$schema', 'apiVersion', 'kind', 'metadata']);
	if ('reason' in body || 'owner' in body) {
		return [{path: [], value: body}];
	}

	const list = Object.keys(body).find((key) => listNames.test(key));
	const isKeyed = list === undefined && Object.values(body).every((item) => isFields(item));
	if (isKeyed) {
		return itemsOf({path: [], value: body}, refuse);
	}

	const [stray] = check(headerSchema, omit(body, [list ?? '']), []).flaws;
	return stray ? refuse(stray) : itemsOf({path: [list!], value: body[list!]}, refuse);
}

function acceptancesOf({path, value}: Written, refuse: Refuse): Acceptance[] {
	if (!isFields(value)) {
		refuse({path, text: message('accept-not-an-entry')});
	}

	const {data, flaws} = check(entrySchema, respelt(value), []);
	if (!data) {
		const flaw = flaws.find(({isKey}) => isKey) ?? flaws[0]!;
		const [field, ...rest] = flaw.path;
		const key = Object.keys(value).find((each) => fieldFor(each) === field) ?? field;
		refuse({...flaw, path: key === undefined ? path : [...path, key, ...rest]});
	}

	const {namespace, workload = namespace && '*', cause, ...grounds} = data;
	const placed = (name?: string) => (namespace && !name?.startsWith(`${namespace}/`) ? `${namespace}/${name}` : name);
	return [workload]
		.flat()
		.flatMap((name) => [cause].flat().map((cause) => ({workload: placed(name), cause, ...grounds})));
}

function readDocument(source: YamlDocument, path: string): Acceptance[] {
	const refuse = (flaw: Flaw): never => {
		throw errorAt(source, path, flaw, message('accept-see-format'));
	};

	return entriesIn(source.value, refuse).flatMap((entry) => acceptancesOf(entry, refuse));
}

/** YAML or JSON. A file whose last entry has been taken out accepts nothing. */
export const readAcceptFile = async (path: string): Promise<Acceptance[]> =>
	parseYaml(await readText(path), nameOf(path)).flatMap((source) => readDocument(source, path));
