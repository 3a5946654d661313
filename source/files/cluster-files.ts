import path from 'node:path';
import type {ApiObject} from '../api/objects.ts';
import {InputError} from '../base/errors.ts';
import {isFields, type Fields} from '../base/fields.ts';
import {isNameOnly, keyOf, kinds, type Kind} from '../api/kinds.ts';
import {autoscalerStatus, readAutoscalerStatus} from '../api/read/autoscaler-status.ts';
import {readAs} from '../api/read/index.ts';
import {dropIdleGaps} from '../state/gaps.ts';
import {ClusterState} from '../state/state.ts';
import {message, type Message} from '../base/message.ts';
import {plainLine} from '../base/text.ts';
import {checkKind, checkObject, isStored} from './check.ts';
import {dumpCommand, DumpSurvey} from './dump.ts';
import {readCapture, type Capture} from './header.ts';
import {checkManifest} from './manifests.ts';
import {visitObjects} from './objects.ts';
import {nameOf} from './text.ts';

export type ClusterFiles = {
	/** The objects that a server stored: they have a UID. */
	readonly state: ClusterState;
	/** Plain manifests of known kinds, in the order given, still to be admitted. */
	readonly manifests: readonly ApiObject[];
	/** A snapshot's time, a dump's newest timestamp, or failing both the present. */
	readonly capturedAt: number;
	/** Such as `v1.34.3`; empty if the files do not tell. */
	readonly version: string;
	/** As JSON gives it, so in no language. */
	readonly name: string;
	/** `3 nodes, 14 pods and 0 budgets in dump.json`. */
	readonly basis: Message;
};

/** Not `deletionTimestamp`, which is the end of a grace period and may still lie ahead. */
function newestTimeOf({metadata, status}: ApiObject): number {
	const {conditions, startTime} = (status ?? {}) as Fields;
	const listed = (Array.isArray(conditions) ? conditions : []) as Array<Fields | undefined>;
	const times = listed.flatMap((condition) => [condition?.lastTransitionTime, condition?.lastHeartbeatTime]);
	let newest = 0;
	for (const time of [metadata.creationTimestamp, startTime, ...times]) {
		newest = Math.max(newest, (typeof time === 'string' && Date.parse(time)) || 0);
	}

	return newest;
}

function nameAlone({apiVersion, kind, metadata}: Fields): Fields {
	const {name, generateName, namespace}: Fields = isFields(metadata) ? metadata : {};
	return {apiVersion, kind, metadata: {name, generateName, namespace}};
}

const isAutoscalerStatus = ({metadata}: Fields) =>
	isFields(metadata) && metadata.name === autoscalerStatus.name && metadata.namespace === autoscalerStatus.namespace;

function countOf(kind: Kind, state: ClusterState, manifests: readonly ApiObject[]): number {
	const keys = manifests
		.filter((manifest) => manifest.kind === kind)
		.map(({metadata: {namespace = 'default', name}}, index) =>
			keyOf({namespace: kinds[kind].isNamespaced ? namespace : '', name: name ?? `#${index}`}),
		);
	return state.count(kind) + new Set(keys.filter((key) => !state.get(kind, key))).size;
}

/** Reads dumps, snapshots and manifests. Of two objects with one name, the later counts. */
export async function readClusterFiles(paths: readonly string[]): Promise<ClusterFiles> {
	const state = new ClusterState();
	const manifests: ApiObject[] = [];
	let capture: Capture | undefined;
	const survey = new DumpSurvey(state);
	let status: Fields | undefined;
	let newest = 0;
	await visitObjects(paths, {
		object(value, where, isFromSnapshot) {
			const kind = checkKind(value, where);
			if (!kind) {
				return;
			}

			const kept = isNameOnly(kind) && !isFromSnapshot ? nameAlone(value) : value;
			if (isFromSnapshot) {
				state.put(readAs(kind, checkObject(kept, kind, where, false)));
			} else if (kind === 'ConfigMap' && isAutoscalerStatus(value)) {
				// It may have been fetched by its name, so it says nothing of other ConfigMaps.
				status = value;
			} else if (isStored(value)) {
				const object = checkObject(kept, kind, where, false);
				const record = readAs(kind, object);
				state.put(record);
				survey.add(record, object, where.file);
				newest = Math.max(newest, newestTimeOf(object));
			} else {
				manifests.push(checkManifest(kept, where));
			}
		},
		snapshot(header, where) {
			capture = readCapture(header, where, state);
			newest = Math.max(newest, Date.parse(capture.capturedAt));
		},
	});

	const names = paths.map((given) => nameOf(path.basename(given)));
	const name = message('file-names', names);
	const count = (kind: Kind) => countOf(kind, state, manifests);
	if (count('Node') === 0) {
		throw new InputError(message('files-without-nodes', name), message('add-nodes', dumpCommand));
	}

	if (status) {
		state.put(await readAutoscalerStatus(status));
	}

	if (!capture) {
		survey.conclude(manifests.length > 0);
	}

	dropIdleGaps(state);
	const workloads = manifests.filter(({spec}) => (spec as {template?: unknown} | undefined)?.template).length;
	return {
		state,
		manifests,
		capturedAt: newest || Date.now(),
		version: capture?.cluster.version ?? state.nodes()[0]?.kubeletVersion ?? '',
		name: paths.map((given) => (given === '-' ? 'standard input' : plainLine(path.basename(given)))).join(', '),
		basis: message('files-basis', [count('Node'), count('Pod'), count('PodDisruptionBudget')], workloads),
	};
}
