import {uniq} from 'es-toolkit';
import type {Cluster, Right} from '../../cluster/cluster.ts';
import {AccessError} from '../../base/errors.ts';
import {isWorkloadKind, kinds, splitWorkloadId, type Kind} from '../../api/kinds.ts';
import type {Action} from '../../operations/action.ts';
import {message} from '../../base/message.ts';
import {objectsIn, referencesTo} from './effects.ts';
import type {Preflight} from './preflight.ts';

const rights = (kind: Kind, namespace: string | undefined, ...verbs: Array<Right['verb']>): Right[] =>
	verbs.map((verb) => ({verb, kind, namespace}));

const toEvict = (namespace?: string): Right => ({verb: 'create', kind: 'Pod', subresource: 'eviction', namespace});

function rightsFor(action: Action): Right[] {
	if (action.type === 'drain') {
		const {namespace, disableEviction} = action.options;
		return [
			...rights('Node', undefined, 'patch'),
			...(disableEviction ? rights('Pod', namespace, 'delete') : [toEvict(namespace)]),
		];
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

	return action.type === 'evict' ? [toEvict(action.pod.split('/')[0])] : rights('Node', undefined, 'patch');
}

/** Applying an object a second time replaces it. */
function rightsToReplace(actions: readonly Action[]): Right[] {
	const applied = referencesTo(objectsIn(actions));
	return applied
		.filter(({kind, name}, index) => applied.findIndex((other) => other.kind === kind && other.name === name) < index)
		.flatMap(({kind, namespace}) => rights(kind, namespace, 'update'));
}

/** Throws unless the user may do all of these, claim nodes, and undo it afterwards. */
export async function checkRights(cluster: Cluster, {actions, claimsNodes}: Preflight, own: string): Promise<void> {
	const needed = [
		...actions.flatMap((action) => rightsFor(action)),
		...rightsToReplace(actions),
		...(claimsNodes ? rights('Node', undefined, 'patch') : []),
		// The dry run.
		...rights('Pod', own, 'create'),
	];
	const missing = await cluster.missingRights([
		...new Map(needed.map((right) => [JSON.stringify(right), right])).values(),
	]);
	if (missing.length > 0) {
		const names = missing.map(
			({verb, kind, subresource}) => `${verb} ${kinds[kind].resource}${subresource ? `/${subresource}` : ''}`,
		);
		throw new AccessError(message('need-rights', cluster.identity.name, uniq(names)));
	}
}
