import path from 'node:path';
import type {ApiObject} from '../api/objects.ts';
import {InputError} from '../base/errors.ts';
import {isFields, type Fields} from '../base/fields.ts';
import {isNameOnly, keyOf, kinds, type Kind} from '../api/kinds.ts';
import {readAutoscalerStatus} from '../api/read/autoscaler-status.ts';
import {readAs} from '../api/read/index.ts';
import type {AnyRecord} from '../api/records.ts';
import {dropIdleGaps} from '../state/gaps.ts';
import {ClusterState} from '../state/state.ts';
import {message, type Message} from '../base/message.ts';
import {plainLine} from '../base/text.ts';
import type {Holdings} from './bundles/holdings.ts';
import {checkKind, checkObject, isAutoscalerStatus, isStored} from './check.ts';
import {dumpCommand, DumpSurvey} from './dump.ts';
import {readCapture, type Capture} from './header.ts';
import {checkManifest} from './manifests.ts';
import {visitSource, type Visitor} from './objects.ts';
import type {Place} from './parse-error.ts';
import {openSource} from './sources.ts';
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

function nameAlone({apiVersion, kind, metadata, immutable}: Fields): Fields {
	const {name, generateName, namespace}: Fields = isFields(metadata) ? metadata : {};
	return {apiVersion, kind, metadata: {name, generateName, namespace}, ...(immutable === true && {immutable})};
}

function countOf(kind: Kind, state: ClusterState, manifests: readonly ApiObject[]): number {
	const keys = manifests
		.filter((manifest) => manifest.kind === kind)
		.map(({metadata: {namespace = 'default', name}}, index) =>
			keyOf({namespace: kinds[kind].isNamespaced ? namespace : '', name: name ?? `#${index}`}),
		);
	return state.count(kind) + new Set(keys.filter((key) => !state.get(kind, key))).size;
}

/** Gathers the objects of every file. */
class Gatherer implements Visitor {
	readonly state = new ClusterState();
	readonly survey = new DumpSurvey(this.state);
	readonly manifests: ApiObject[] = [];
	capture: Capture | undefined;
	autoscalerStatus: Fields | undefined;
	newest = 0;

	object(value: Fields, where: Place, isFromSnapshot: boolean): void {
		const kind = checkKind(value, where);
		if (!kind) {
			return;
		}

		if (isFromSnapshot) {
			this.state.put(readAs(kind, checkObject(value, kind, where, false)));
		} else if (isStored(value) || isAutoscalerStatus(kind, value)) {
			const record = this.store(kind, value, where);
			if (record) {
				this.survey.add(record, where.file);
			}
		} else {
			this.manifests.push(checkManifest(isNameOnly(kind) ? nameAlone(value) : value, where));
		}
	}

	snapshot(header: Fields, where: Place): void {
		this.capture = readCapture(header, where, this.state);
		this.newest = Math.max(this.newest, Date.parse(this.capture.capturedAt));
	}

	list(kind: string, size: number, {file}: Place): void {
		this.survey.addList(kind, size, file);
	}

	store(kind: Kind, value: Fields, where: Place): AnyRecord | undefined {
		if (isAutoscalerStatus(kind, value)) {
			// It may have been fetched by its name, so it says nothing of other ConfigMaps.
			this.autoscalerStatus = value;
			return undefined;
		}

		const object = checkObject(isNameOnly(kind) ? nameAlone(value) : value, kind, where, false);
		const record = readAs(kind, object);
		this.state.put(record);
		this.survey.addStatus(record, object);
		this.newest = Math.max(this.newest, newestTimeOf(object));
		return record;
	}
}

async function gather(given: string, gatherer: Gatherer): Promise<Holdings | undefined> {
	const source = await openSource(given);
	if (source.isCollection) {
		const {readBundle} = await import('./bundles/read.ts');
		const holdings = await readBundle(source.entries, gatherer);
		if (holdings) {
			return holdings;
		}
	}

	await visitSource(given, source, gatherer);
	return undefined;
}

/** May change the manifests, and add nodes to them. */
export type Adapter = (manifests: readonly ApiObject[], state: ClusterState) => readonly ApiObject[];

/** Reads dumps, bundles, snapshots and manifests. Of two objects with one name, the later counts. */
export async function readClusterFiles(paths: readonly string[], adapt?: Adapter): Promise<ClusterFiles> {
	const gatherer = new Gatherer();
	const found: Array<Holdings | undefined> = [];
	for (const given of paths) {
		found.push(await gather(given, gatherer));
	}

	const bundles = found.filter((holdings) => holdings !== undefined);
	const {state, survey, manifests, capture, autoscalerStatus: status, newest} = gatherer;
	const names = paths.map((given) => nameOf(path.basename(given)));
	const name = message('file-names', names);
	const count = (kind: Kind) => countOf(kind, state, manifests);
	const adapted = adapt?.(manifests, state) ?? manifests;
	if (countOf('Node', state, adapted) === 0) {
		const damage = bundles.map(({damage}) => damage.get('Node')).find(Boolean);
		const problem = damage ? message('nodes-unreadable', name, damage) : message('files-without-nodes', name);
		throw new InputError(problem, message('add-nodes', dumpCommand));
	}

	if (status) {
		state.put(await readAutoscalerStatus(status));
	}

	for (const holdings of bundles) {
		holdings.conclude(survey);
	}

	if (!capture && bundles.length === 0) {
		survey.conclude(manifests.length > 0);
	}

	dropIdleGaps(state);
	const workloads = manifests.filter(({spec}) => (spec as {template?: unknown} | undefined)?.template).length;
	return {
		state,
		manifests: adapted,
		capturedAt: newest || Date.now(),
		version: capture?.cluster.version ?? state.nodes()[0]?.kubeletVersion ?? '',
		name: paths.map((given) => (given === '-' ? 'standard input' : plainLine(path.basename(given)))).join(', '),
		basis: message('files-basis', [count('Node'), count('Pod'), count('PodDisruptionBudget')], workloads),
	};
}
