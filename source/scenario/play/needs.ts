// What a cluster has to offer before the first step: nodes, rights, and admission for the scenario's pods.
import {uniq, uniqBy} from 'es-toolkit';
import {isWorkloadKind, kinds, splitWorkloadId, type Kind} from '../../api/kinds.ts';
import type {ApiObject} from '../../api/objects.ts';
import {labelOf} from '../../api/selector.ts';
import {AccessError, ApiError} from '../../base/errors.ts';
import {message} from '../../base/message.ts';
import type {Right} from '../../cluster/cluster.ts';
import type {Action} from '../../operations/action.ts';
import {createOnceAdmitted} from '../../operations/create.ts';
import {demoName} from '../../simulator/demo.ts';
import {expected, UnmetNeedError} from '../errors.ts';
import {podSpecOf, restricted, type WrittenSpec} from '../manifests/pod-spec.ts';
import {needsNamespace} from '../subject/declared.ts';
import {objectsIn, referencesTo} from './effects.ts';
import {unfitness, zoneKeyIn} from './pick.ts';
import type {InScope, RunState} from './run-state.ts';

function checkScope(inScope: InScope): void {
	const {cluster, scope} = inScope;
	const {nodes = 0, zones = 0, demo} = scope.needs;
	if (demo && (cluster.identity.origin !== 'built in' || cluster.identity.name !== demoName(demo))) {
		throw new UnmetNeedError(message('need-demo', scope.name, demo));
	}

	const fit = cluster.state.nodes().filter((node) => !unfitness(inScope, node));
	if (fit.length < nodes) {
		const flaws = cluster.state.nodes().flatMap((node) => unfitness(inScope, node) ?? []);
		const counts = {needed: nodes, found: fit.length};
		throw new UnmetNeedError(message('need-nodes', scope.name, cluster.identity.name, counts, flaws));
	}

	const key = zoneKeyIn(inScope);
	const found = uniq(fit.flatMap(({labels}) => labelOf(labels, key) ?? [])).length;
	if (found < zones) {
		throw new UnmetNeedError(message('need-zones', scope.name, zones, found, key));
	}
}

/** Throws unless the cluster is one that the scenario, and all that it includes, can run on. */
export function checkNeeds(runState: RunState): void {
	const {identity, state} = runState.cluster;
	const {root, scopes, steps} = runState.outline;
	const gap = state.gaps.get('Node') ?? (runState.isFollowing ? undefined : state.gaps.get('Pod'));
	if (gap !== undefined) {
		throw new AccessError(message('need-whole-view', gap));
	}

	const stopsMachines = steps.some(({written = {}}) => 'outage' in written || 'recover' in written);
	if (identity.mode !== 'simulated' && (stopsMachines || scopes.some(({needs}) => needs.simulated))) {
		throw new UnmetNeedError(message('need-simulated', root.name, identity.name));
	}

	for (const scope of scopes) {
		checkScope({...runState, scope});
	}
}

const rights = (kind: Kind, namespace: string | undefined, ...verbs: Array<Right['verb']>): Right[] =>
	verbs.map((verb) => ({verb, kind, namespace}));

const toPatchNodes: Right = {verb: 'patch', kind: 'Node'};
const toEvict = (namespace?: string): Right => ({verb: 'create', kind: 'Pod', subresource: 'eviction', namespace});

function rightsFor(action: Action): Right[] {
	if (action.type === 'drain') {
		const {namespace, disableEviction} = action.options;
		return [toPatchNodes, ...(disableEviction ? rights('Pod', namespace, 'delete') : [toEvict(namespace)])];
	}

	if (action.type === 'apply') {
		return referencesTo(action.objects).flatMap(({kind, namespace}) => rights(kind, namespace, 'create', 'delete'));
	}

	if (action.type === 'patch' || action.type === 'delete') {
		return rights(action.target.kind, action.target.namespace, action.type);
	}

	if (action.type === 'scale') {
		const {kind, namespace} = splitWorkloadId(action.workload);
		return isWorkloadKind(kind) ? rights(kind, namespace, 'patch') : [];
	}

	return [action.type === 'evict' ? toEvict(action.pod.split('/')[0]) : toPatchNodes];
}

/** Applying an object a second time replaces it. */
function rightsToReplace(actions: readonly Action[]): Right[] {
	const applied = referencesTo(objectsIn(actions));
	return applied
		.filter(({kind, name}, index) => applied.findIndex((other) => other.kind === kind && other.name === name) < index)
		.flatMap(({kind, namespace}) => rights(kind, namespace, 'update'));
}

/** Throws unless the user may do all of these, claim nodes, and undo it afterwards. */
export async function checkRights(
	{cluster, namespace, outline}: RunState,
	actions: readonly Action[],
	claimsNodes: boolean,
) {
	const needed = [
		...actions.flatMap((action) => rightsFor(action)),
		...rightsToReplace(actions),
		...(claimsNodes ? [toPatchNodes] : []),
		// The dry run.
		...(needsNamespace(outline) ? rights('Pod', namespace, 'create') : []),
	];
	const missing = await cluster.missingRights(uniqBy(needed, (right) => JSON.stringify(right)));
	if (missing.length > 0) {
		const names = missing.map(
			({verb, kind, subresource}) => `${verb} ${kinds[kind].resource}${subresource ? `/${subresource}` : ''}`,
		);
		throw new AccessError(message('need-rights', cluster.identity.name, uniq(names)));
	}
}

/** Resolves with the message of the admission rule that refuses such a pod, if one does. */
async function refusalOf({cluster, namespace, inEnglish}: RunState, spec: WrittenSpec, signal: AbortSignal) {
	// The scenario's own classes and accounts do not exist yet.
	const plain = {...spec, priorityClassName: undefined, preemptionPolicy: undefined, serviceAccountName: undefined};
	const pod = {apiVersion: 'v1', kind: 'Pod', metadata: {name: 'dry-run', namespace}, spec: plain};
	try {
		await createOnceAdmitted(cluster, pod, {isDryRun: true, signal});
		return undefined;
	} catch (error) {
		const {status, text} = expected(error, ApiError);
		// An invalid pod may be a valid template, whose controller adds the missing volumes.
		return status === 403 || inEnglish(text).includes('denied') ? text : undefined;
	}
}

/** A refused Deployment is accepted and makes no pod, so each kind of pod is tried as a dry run first. */
export async function checkAdmission(runState: RunState, objects: readonly ApiObject[], signal: AbortSignal) {
	const specs = new Map(objects.map((object) => [JSON.stringify(podSpecOf(object)), object]));
	for (const object of specs.values()) {
		const spec = podSpecOf(object);
		let refusal = spec && (await refusalOf(runState, spec, signal));
		if (spec && refusal) {
			runState.adapter.isRestricted = true;
			refusal = await refusalOf(runState, restricted(spec), signal);
		}

		if (refusal) {
			throw new UnmetNeedError(message('need-admission', `${object.kind} ${object.metadata.name}`, refusal));
		}
	}
}
