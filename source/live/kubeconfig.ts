import {existsSync} from 'node:fs';
import {devNull, homedir} from 'node:os';
import path from 'node:path';
import process from 'node:process';
// The package's entry point loads every API group, which takes longer than listing a small cluster.
import * as clientNode from '@kubernetes/client-node/dist/config_types.js';
import {unique} from '../base/collections.ts';
import {InputError, messageOf} from '../base/errors.ts';
import {message} from '../base/message.ts';
import {isFields, type Fields} from '../base/fields.ts';
import type {Overrides} from '../cluster/cluster.ts';
import {readText} from '../files/text.ts';
import {loadYaml} from '../files/yaml.ts';
import {overridden} from './overrides.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

export type ContextChoice = Overrides & {
	readonly kubeconfig?: string;
	readonly context?: string;
	readonly namespace?: string;
	readonly env?: Environment;
	/** Where a pod's file system starts, if not at `/`. */
	readonly root?: string;
	/** The process may end at any moment, and nobody is there to log in. */
	readonly isHurried?: boolean;
};

/** A cluster or user as client-node reads it, with the fields that it drops and the file that its paths start from. */
type Section<Entry> = Entry & {readonly fields: Fields; readonly file: string};

export type Entries = {
	readonly name: string;
	/** Whether `--context` can name it. */
	readonly isNamed?: boolean;
	readonly namespace?: string;
	readonly cluster: Section<clientNode.Cluster>;
	readonly user: Section<clientNode.User> | undefined;
};

export type Context = Entries & {readonly namespace: string; readonly env: Environment; readonly isHurried?: boolean};

type Entry = {readonly name: string; readonly fields: Fields; readonly file: string};
type EntryType = 'context' | 'cluster' | 'user';
type Kubeconfig = {readonly file: string; readonly current: string} & Readonly<Record<EntryType, readonly Entry[]>>;

export const mostMegabytes = 16;

function entriesOf(document: Fields, type: EntryType, file: string): Entry[] {
	const items = document[`${type}s`] ?? [];
	if (!Array.isArray(items)) {
		throw new InputError(message('kubeconfig-not-list', file, type));
	}

	const entries = items
		.filter((item) => isFields(item))
		.map(({name = '', [type]: fields}) => {
			if (typeof name !== 'string') {
				throw new InputError(message('kubeconfig-name-not-text', file, type));
			}

			return {name, fields: isFields(fields) ? fields : {}, file};
		});
	const repeated = entries.find(({name}, index) => entries.findIndex((entry) => entry.name === name) < index);
	if (repeated) {
		throw new InputError(message('kubeconfig-name-twice', file, type, repeated.name));
	}

	return entries;
}

async function readKubeconfig(file: string): Promise<Kubeconfig> {
	const document = loadYaml(await readText(file, mostMegabytes), file)[0] ?? {};
	const current = isFields(document) && (document['current-context'] ?? '');
	if (!isFields(document) || typeof current !== 'string') {
		throw new InputError(message('kubeconfig-not-map', file));
	}

	const entries = (type: EntryType) => entriesOf(document, type, file);
	return {file, current, context: entries('context'), cluster: entries('cluster'), user: entries('user')};
}

function filesOf({kubeconfig, env = process.env}: ContextChoice): string[] {
	if (kubeconfig) {
		return [kubeconfig];
	}

	const files = env.KUBECONFIG
		? env.KUBECONFIG.split(path.delimiter)
		: [path.join(env.HOME ?? homedir(), '.kube', 'config')];
	return unique(files).filter((file) => existsSync(file));
}

/** The first file to define a name wins, with its whole entry. */
const lookUp = (configs: readonly Kubeconfig[], type: EntryType, name: string) =>
	configs.flatMap((config) => config[type]).find((entry) => entry.name === name);

/** A user's fields, as the file has them now. */
export const userIn = async (file: string, name: string): Promise<Fields | undefined> =>
	lookUp([await readKubeconfig(file)], 'user', name)?.fields;

function readContext(configs: readonly Kubeconfig[], {name, fields, file}: Entry): Entries {
	const section = <Read>(type: EntryType, entryName: string, read: (items: unknown) => Read[]): Section<Read> => {
		const entry = lookUp(configs, type, entryName);
		// Client-node would read this misspelling of `tokenFile`, which kubectl ignores.
		const [value] = entry ? read([{name: entryName, [type]: {...entry.fields, 'token-file': undefined}}]) : [];
		if (!entry || !value) {
			throw new InputError(message('context-part-undefined', type, entryName));
		}

		return {...value, fields: entry.fields, file: path.resolve(entry.file)};
	};

	try {
		const [context] = clientNode.newContexts([{name, context: fields}]);
		const cluster = section('cluster', context?.cluster ?? '', clientNode.newClusters);
		const user = context?.user ? section('user', context.user, clientNode.newUsers) : undefined;
		return {name, isNamed: true, namespace: context?.namespace, cluster, user};
	} catch (error) {
		const [, field] = /^\w+\[0\]\.(\S+) is missing$/v.exec((error as Error).message) ?? [];
		const reason = field ? message('context-field-missing', field) : messageOf(error);
		throw new InputError(message('context-incomplete', name, file, reason));
	}
}

const readAll = async (choice: ContextChoice) => Promise.all(filesOf(choice).map(async (file) => readKubeconfig(file)));

const namesIn = (configs: readonly Kubeconfig[]) =>
	unique(configs.flatMap((config) => config.context.map(({name}) => name)));

export const contextNames = async (choice: ContextChoice): Promise<string[]> => namesIn(await readAll(choice));

async function chooseEntries(choice: ContextChoice, env: Environment): Promise<Entries | undefined> {
	const configs = await readAll(choice);
	const name = [choice.context, ...configs.map(({current}) => current)].find(Boolean);
	const {server} = choice;
	if (!name && server) {
		// eslint-disable-next-line @typescript-eslint/naming-convention
		const cluster = {name: '', server, skipTLSVerify: false, fields: {}, file: ''};
		return {name: server.replace(/^.*@|^\w+:\/\//, ''), cluster, user: undefined};
	}

	const isEmpty = configs.every(({context, cluster}) => context.length + cluster.length === 0);
	if (!name && isEmpty && !choice.kubeconfig) {
		const pod = env.KUBERNETES_SERVICE_HOST && env.KUBERNETES_SERVICE_PORT ? await import('./pod.ts') : undefined;
		// A pipeline whose kubeconfig was never written would otherwise reach the cluster that runs it, as kubectl does.
		if (pod && env.KUBECONFIG && env.KUBECONFIG !== devNull) {
			throw new InputError(message('pod-with-empty-kubeconfig', env.KUBECONFIG));
		}

		return pod?.podEntries(env, choice.root);
	}

	const entry = name && lookUp(configs, 'context', name);
	if (!entry) {
		throw new InputError(message('no-such-context', name, configs.map(({file}) => file).join(', '), namesIn(configs)));
	}

	return readContext(configs, entry);
}

/** The context that kubectl would use, or undefined if nothing is configured and no cluster was named. */
export async function chooseContext(choice: ContextChoice): Promise<Context | undefined> {
	const {env = process.env, isHurried} = choice;
	const entries = await chooseEntries(choice, env);
	const namespace = [choice.namespace, entries?.namespace].find(Boolean) ?? 'default';
	return entries && {...overridden(entries, choice), namespace, env, isHurried};
}
