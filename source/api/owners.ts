import {memoize, memoizePair} from '../base/memo.ts';
import {knownOperators, type Operator} from './operators.ts';

/** What a kind of controller does with its pods. */
export type OwnerTraits = {
	/** When it makes a pod in place of one that leaves. */
	readonly replaces: 'at-once' | 'once-gone' | 'never' | 'unknown';
	/** What the new pod takes over. A per-node agent keeps its `node`, and the kubelet's mirror pod `both`. */
	readonly keeps?: 'name' | 'node' | 'both';
	/** It has a number of replicas that can be set. */
	readonly canScale?: boolean;
	/** A change to its template replaces the pods that it has. */
	readonly rollsOut?: boolean;
	/** A pod that is stopped starts its work again. */
	readonly runsToCompletion?: boolean;
	/** The operator whose file gave this row. */
	readonly operator?: Operator;
};

/** The core group is `''`. */
export type OwnerRow = OwnerTraits & {readonly group: string; readonly kind: string};

/** An owner reference, or a workload's record or split id, which have no `apiVersion`. */
type Named = {readonly apiVersion?: string; readonly kind: string};

export const builtInOwners: readonly OwnerRow[] = [
	{group: 'apps', kind: 'Deployment', replaces: 'at-once', canScale: true, rollsOut: true},
	{group: 'apps', kind: 'ReplicaSet', replaces: 'at-once', canScale: true},
	{group: 'apps', kind: 'StatefulSet', replaces: 'once-gone', keeps: 'name', canScale: true, rollsOut: true},
	{group: 'apps', kind: 'DaemonSet', replaces: 'once-gone', keeps: 'node', rollsOut: true},
	{group: 'batch', kind: 'Job', replaces: 'at-once', runsToCompletion: true},
	{group: '', kind: 'ReplicationController', replaces: 'at-once', canScale: true},
	{group: '', kind: 'Node', replaces: 'once-gone', keeps: 'both'},
];

const withRowsOf = memoize((operators: readonly Operator[]): readonly OwnerRow[] => [
	...builtInOwners,
	...operators.flatMap(
		(operator) =>
			operator.owners?.map((row) => ({...row, replaces: row.replaces ?? ('unknown' as const), operator})) ?? [],
	),
]);

/** Kubernetes' own, then those of the known operators. */
export const knownOwners = (): readonly OwnerRow[] => withRowsOf(knownOperators());

export const groupOf = (apiVersion: string): string => apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));

const nobody: OwnerTraits = {replaces: 'never'};
const stranger: OwnerTraits = {replaces: 'unknown'};

function lookUp(owners: readonly OwnerRow[], {apiVersion, kind}: Named): OwnerTraits {
	const group = apiVersion === undefined ? undefined : groupOf(apiVersion);
	// Many operators have a `Cluster`, so a kind alone names only Kubernetes' own.
	const row = owners.find(
		(each) => each.kind === kind && (group === undefined ? !each.operator : each.group === group),
	);
	// A pod without a controller is its own workload, of kind Pod.
	return row ?? (kind === 'Pod' && group === undefined ? nobody : stranger);
}

/** Only references are interned: a record or a split id would fill the cache for one use. */
const lookUpOnce = memoizePair(lookUp);

/** By group and kind, as operators define their own `StatefulSet`. */
export const traitsOf = (owner: Named | undefined, owners = knownOwners()): OwnerTraits =>
	owner ? (owner.apiVersion ? lookUpOnce : lookUp)(owners, owner) : nobody;

/** Whether an operator's file says how this owner replaces its pods. */
export function isKnownOperator(owner: Named | undefined): boolean {
	const {operator, replaces} = traitsOf(owner);
	return operator !== undefined && replaces !== 'unknown';
}

/** Whether a pod's name may come to mean another pod. An unknown operator may do anything. */
export const mayReuseName = ({replaces, keeps, operator}: OwnerTraits): boolean =>
	replaces === 'unknown' || (operator !== undefined && keeps === 'node') || keeps === 'name' || keeps === 'both';
