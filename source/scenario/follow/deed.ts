// How to see that someone did what a step asks.
import {isEqual} from 'es-toolkit';
import mergePatch from 'json-merge-patch';
import {splitWorkloadId, type Reference} from '../../api/kinds.ts';
import type {ApiObject} from '../../api/objects.ts';
import {isActive, isAgent} from '../../api/pods.ts';
import {readAs, toApiObject} from '../../api/read/index.ts';
import {isFields} from '../../base/fields.ts';
import type {Action} from '../../operations/action.ts';
import type {ClusterState} from '../../state/state.ts';
import {isDone, objectsIn, referencesTo} from '../play/effects.ts';
import type {Step} from '../schema/step.ts';
import {podTest} from '../targets.ts';

const member = (value: unknown, key: string) => (isFields(value) ? value[key] : undefined);

/** Whether two objects are the same wherever `fields` has a value. */
const agree = (one: unknown, other: unknown, fields: unknown): boolean =>
	isFields(fields)
		? Object.entries(fields).every(([key, item]) => agree(member(one, key), member(other, key), item))
		: isEqual(one, other);

/** Records keep only some fields. A change to others shows as a new generation and no more. */
function hasFields(state: ClusterState, target: Reference | undefined, fields: unknown): boolean {
	const record = target && state.find(target);
	if (!record) {
		return false;
	}

	const changed = mergePatch.apply(structuredClone(toApiObject(record)), fields) as ApiObject;
	return agree(toApiObject(record), toApiObject(readAs(record.kind, changed)), fields);
}

/** The objects that an action changes, if they are there. */
function targetsOf(action: Action): Reference[] {
	if (action.type === 'scale') {
		return [splitWorkloadId(action.workload) as Reference];
	}

	return action.type === 'patch' ? [action.target] : referencesTo(objectsIn([action]));
}

function showsChange(action: Action, state: ClusterState): boolean {
	if (action.type === 'apply') {
		return action.objects.every((object) => hasFields(state, referencesTo([object])[0], {spec: object.spec ?? {}}));
	}

	return action.type === 'patch' ? hasFields(state, action.target, action.patch) : isDone(action, state);
}

/** One action of a step, from not done to done. */
export class Deed {
	isSeen = false;
	/** Whether the cluster is as the action would leave it. Undefined before the first look. */
	isShown: boolean | undefined;
	/** The same for two deeds that one change could pass for. */
	readonly key: string;
	readonly #targets: readonly Reference[];
	#version: string | undefined;

	constructor(
		readonly action: Action,
		private readonly step: Step,
	) {
		this.#targets = targetsOf(action);
		const cordons = action.type === 'drain' || action.type === 'cordon';
		this.key = JSON.stringify(cordons ? action.nodes : this.#targets.length > 0 ? this.#targets : action);
	}

	/** Whether a cluster that nobody has touched cannot be as the action would leave it. */
	get #leavesProof(): boolean {
		const {action, step} = this;
		if (action.type === 'label' || action.type === 'taint') {
			return 'add' in action.edit || ('value' in action.edit && action.edit.value !== undefined);
		}

		return action.type === 'apply' || action.type === 'cordon' || (action.type === 'drain' && 'refused' in step);
	}

	/** Whether it has just been done. What is there at the first look counts if it is proof. */
	hasHappened(state: ClusterState): boolean {
		const {action, isShown: wasShown} = this;
		this.isShown = isDone(action, state) && this.#hasEmptied(state);
		const before = this.#version;
		const records = this.#targets.flatMap((target) => state.find(target) ?? []);
		if (records.length === this.#targets.length) {
			this.#version = records.map((each) => `${each.uid} ${each.generation ?? each.resourceVersion}`).join(',');
		}

		const isRewritten = before !== undefined && before !== this.#version && showsChange(action, state);
		if (action.type === 'patch' || action.type === 'scale') {
			return isRewritten && !wasShown;
		}

		return isRewritten || (this.isShown && (wasShown === undefined ? this.#leavesProof : !wasShown));
	}

	#hasEmptied(state: ClusterState): boolean {
		const {action, step} = this;
		if (action.type !== 'drain' || 'refused' in step) {
			return true;
		}

		// Not the action's own selector, which asks for a label that a handout's pods lack.
		const pods = isFields(step.drain) ? step.drain.podSelector : undefined;
		return action.nodes
			.flatMap((node) => state.podsOn(node))
			.filter((pod) => isActive(pod) && !isAgent(pod))
			.every((pod) => !podTest(state, {pods}, action.options.namespace ?? pod.namespace)(pod));
	}
}
