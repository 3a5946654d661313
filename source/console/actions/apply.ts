import {homedir} from 'node:os';
import path from 'node:path';
import {omit, partition} from 'es-toolkit';
import {isNameOnly, keyOf, kinds, knownKind} from '../../api/kinds.ts';
import {asWritten, mergedFrom, type ApiObject} from '../../api/objects.ts';
import {lastAppliedAnnotation} from '../../api/read/applied.ts';
import {InputError} from '../../base/errors.ts';
import type {Cluster} from '../../cluster/cluster.ts';
import {readManifests} from '../../files/manifests.ts';
import type {Action} from '../../operations/action.ts';
import {differences, editablePartOf} from '../../operations/differences.ts';
import {nameOf} from '../../operations/journalled-write.ts';
import {asApplied, mergedInto} from '../../operations/merge.ts';
import {isOwnNamespace, referenceTo} from '../../operations/objects.ts';
import {words} from '../../words/console/improvise.ts';
import type {Choice} from '../shell/dialog.ts';
import type {Session} from '../shell/session.ts';
import type {Part} from '../text/line.ts';
import {faint, warn} from '../text/theme.ts';
import {attemptAction} from './act.ts';
import {changeLines} from './changes.ts';
import {currentNamespace} from './selected.ts';

export type Apply = Extract<Action, {type: 'apply'}>;

/** Resolves once it is done, or with the key that turned it down. Throws what went wrong. */
export async function applyByHand(session: Session, action: Apply, choices?: readonly Choice[], notes: Part[] = []) {
	const {cluster} = session;
	// A simulation's refusal is final, so there is nothing to ask. A live server has its say after the yes.
	for (const object of cluster.asStored || action.originals?.length !== action.objects.length ? [] : action.objects) {
		await cluster.replace(object, {isDryRun: true});
	}

	const lines = () => [...notes, ...changeLines(action, cluster)];
	return new Promise<string | undefined | void>((resolve, reject) => {
		attemptAction(session, action, {choices, lines, onDone: resolve}).then(resolve, reject);
	});
}

/** The next apply, by kubectl too, tells from this which fields a manifest has dropped. */
function remembering(manifest: ApiObject, object = manifest): ApiObject {
	const stated = {
		...manifest.metadata,
		annotations: omit(manifest.metadata.annotations ?? {}, [lastAppliedAnnotation]),
	};
	const annotations = {
		...object.metadata.annotations,
		[lastAppliedAnnotation]: JSON.stringify({...manifest, metadata: stated}),
	};
	return {...object, metadata: {...object.metadata, annotations}, [mergedFrom]: manifest};
}

async function prepare(cluster: Cluster, manifest: ApiObject): Promise<{object: ApiObject; original?: ApiObject}> {
	const target = referenceTo(manifest);
	if (!target || isNameOnly(target.kind) || !cluster.state.get(target.kind, keyOf(target))) {
		return {object: remembering(manifest)};
	}

	const original = await cluster.fetch(target);
	const merged = cluster.asStored ? mergedInto(original, manifest) : asApplied(cluster.state, manifest);
	return {object: remembering(manifest, editablePartOf(merged)), original};
}

function inNamespace(object: ApiObject, fallback: string): ApiObject {
	const kind = knownKind(object);
	const {namespace = ''} = object.metadata;
	const placed = kind && !kinds[kind].isNamespaced ? undefined : namespace || fallback;
	const editable = editablePartOf({...object, metadata: {...object.metadata, namespace: placed}});
	return {...editable, [asWritten]: object[asWritten]};
}

/** Undo finds an object by listing its kind, or deletes it with a namespace that the console made. */
function canBeUndone({cluster, tab: {run}}: Session, object: ApiObject, all: readonly ApiObject[]): boolean {
	const kind = knownKind(object);
	const {name, namespace = ''} = object.metadata;
	const isMade = all.some(({kind, metadata}) => kind === 'Namespace' && metadata.name === namespace);
	const isListed = kind !== undefined && name !== undefined && !isNameOnly(kind) && !cluster.state.gaps.has(kind);
	return (
		isListed || isOwnNamespace({cluster, run}, namespace) || (isMade && !cluster.state.get('Namespace', namespace))
	);
}

const namesOf = (objects: readonly ApiObject[]) =>
	objects.map(({kind, metadata}) => nameOf({kind, name: metadata.name ?? `${metadata.generateName}…`}));

async function applyPath(session: Session, file: string, namespace: string): Promise<void> {
	const {cluster} = session;
	await cluster.loaded();
	const read = await readManifests([file]);
	const manifests = read.map((object) => inNamespace(object, namespace));
	const [wanted, leftOut] = partition(manifests, (object) => canBeUndone(session, object, manifests));
	const prepared = await Promise.all(wanted.map(async (manifest) => prepare(cluster, manifest)));
	if (cluster.asStored && prepared.some(({object, original}) => object.kind === 'Node' && !original)) {
		throw new InputError(words.noLiveNode);
	}

	const changing = prepared.filter(
		({object, original}) =>
			!original ||
			differences(editablePartOf(original), object).some(({path}) => path.at(-1) !== lastAppliedAnnotation),
	);
	const omission = leftOut.length > 0 && words.leftOut(namesOf(leftOut));
	if (changing.length === 0) {
		session.notify(omission ? {type: 'error', text: omission} : {type: 'news', text: words.noChange});
		return;
	}

	const isPlaced = read.every(({metadata}) => !metadata.namespace);
	const action: Apply = {
		type: 'apply',
		objects: changing.map(({object}) => object),
		originals: changing.flatMap(({original}) => original ?? []),
		commands: [['apply', '-f', file, ...(path.extname(file) ? [] : ['-R']), ...(isPlaced ? ['-n', namespace] : [])]],
	};
	await applyByHand(session, action, [], [omission && warn(omission)]);
}

/** The last path that was typed, since a file is often corrected and applied again. */
const lastPaths = new WeakMap<Session, string>();

export async function applyFile(session: Session): Promise<void> {
	const namespace = currentNamespace(session);
	const text = await session.ask({
		title: words.applyTitle,
		lines: [faint(words.applyHelp(namespace))],
		field: {prompt: words.path, initial: lastPaths.get(session)},
		choices: [
			{key: 'enter', label: words.forecast},
			{key: 'ctrl+u', label: words.clear},
		],
	});
	if (text) {
		lastPaths.set(session, text);
		// As an absolute path, `-` is no longer standard input, which is the keyboard.
		await applyPath(session, path.resolve(text.replace(/^~(?=\/)/, homedir())), namespace);
	}
}
