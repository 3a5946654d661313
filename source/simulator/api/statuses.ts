import {keyOf, kindNames, kinds, knownKind, type Kind, type Reference} from '../../api/kinds.ts';
import type {RecordOf} from '../../api/records.ts';
import {ApiError} from '../../base/errors.ts';
import type {World} from '../world.ts';

function groupSuffixOf(kind: Kind): string {
	const [group, version] = kinds[kind].apiVersion.split('/');
	return version ? `.${group}` : '';
}

export const resourceOf = (kind: Kind): string => kinds[kind].resource + groupSuffixOf(kind);

/** As the API server names an object: `deployments.apps "web"`. */
const named = ({kind, name}: Reference) => `${resourceOf(kind)} "${name}"`;

const notFound = (subject: Reference) => new ApiError(404, `${named(subject)} not found`);
export const alreadyExists = (subject: Reference) => new ApiError(409, `${named(subject)} already exists`);

export const conflict = (subject: Reference, reason: string) =>
	new ApiError(409, `Operation cannot be fulfilled on ${named(subject)}: ${reason}`);

export const forbidden = (subject: Reference, reason: string, cause?: string) =>
	new ApiError(403, `${named(subject)} is forbidden: ${reason}`, cause ? {causes: [{reason: cause}]} : {});

export function invalid({kind, name}: {kind: string; name: string}, problem: string): ApiError {
	const known = knownKind({kind});
	return new ApiError(422, `${kind}${known ? groupSuffixOf(known) : ''} "${name}" is invalid: ${problem}`);
}

/** Without a stack, which no one reads and which would cost more than the eviction: a drain meets thousands. */
export function closedBudget(message: string): ApiError {
	const {stackTraceLimit} = Error;
	Error.stackTraceLimit = 0;
	const error = new ApiError(429, "Cannot evict pod as it would violate the pod's disruption budget.", {
		causes: [{reason: 'DisruptionBudget', message}],
	});
	Error.stackTraceLimit = stackTraceLimit;
	return error;
}

export function checkAvailable({stoppage}: World): void {
	if (stoppage) {
		throw new ApiError(503, stoppage.text);
	}
}

export function existing<Of extends Kind>(world: World, reference: Reference & {kind: Of}): RecordOf<Of> {
	const record = world.state.get<Of>(reference.kind, keyOf(reference));
	if (!record) {
		throw notFound(reference);
	}

	return record;
}

export function checkUid(record: Reference & {uid: string}, uid: string | undefined): void {
	if (uid && uid !== record.uid) {
		throw conflict(record, `the UID in the precondition (${uid}) does not match the UID in record (${record.uid})`);
	}
}

/** A file with what every cluster has lists every namespace, but for those of the manifests that were added to it. */
const isMissingFromFile = ({state}: World, name: string) =>
	!state.gaps.has('Pod') &&
	state.get('Namespace', 'kube-system') !== undefined &&
	state.get('Service', 'default/kubernetes') !== undefined &&
	kindNames.every((kind) => state.inNamespace(kind, name).length === 0);

/** Nothing is created in a namespace that is missing or going away. A file need not list its namespaces. */
export function checkNamespace(world: World, subject: Reference): void {
	const {state, options} = world;
	const {namespace: name} = subject;
	if (!name) {
		return;
	}

	const namespace = state.get('Namespace', name);
	if (namespace?.deletesAt !== undefined) {
		const reason = `unable to create new content in namespace ${name} because it is being terminated`;
		throw forbidden(subject, reason, 'NamespaceTerminating');
	}

	const isUnlisted = !namespace && !state.gaps.has('Namespace') && state.get('Namespace', 'default');
	if (isUnlisted && (!options.isPartial || (world.hasResumed && isMissingFromFile(world, name)))) {
		throw notFound({kind: 'Namespace', name});
	}
}
