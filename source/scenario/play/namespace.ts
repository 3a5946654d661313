// Opening a run's namespace, and making sure that it admits the scenario's pods.
import type {ApiObject} from '../../api/objects.ts';
import {ApiError} from '../../base/errors.ts';
import type {Action} from '../../operations/action.ts';
import {createOnceAdmitted} from '../../operations/create.ts';
import {UnmetNeedError} from '../errors.ts';
import {restricted} from '../manifests/adapt.ts';
import {podSpecOf, type WrittenSpec} from '../manifests/pod-template.ts';
import {message, type Sayable} from '../../base/message.ts';
import type {RunState} from './run-state.ts';

export const setUpOf = ({script, adapter}: RunState): Action => ({
	type: 'apply',
	objects: [{apiVersion: 'v1', kind: 'Namespace', metadata: {name: script.namespace}}, adapter.ordinaryClass],
});

/** Resolves with the message of the admission rule that refuses such a pod, if one does. */
async function refusalOf(runState: RunState, spec: WrittenSpec, signal: AbortSignal): Promise<Sayable | undefined> {
	const {cluster, script} = runState;
	const {namespace} = script;
	// The scenario's own classes and accounts do not exist yet.
	const plain = {...spec, priorityClassName: undefined, preemptionPolicy: undefined, serviceAccountName: undefined};
	const pod = {apiVersion: 'v1', kind: 'Pod', metadata: {name: 'dry-run', namespace}, spec: plain};
	try {
		await createOnceAdmitted(cluster, pod, {isDryRun: true, signal});
		return undefined;
	} catch (error) {
		if (!(error instanceof ApiError)) {
			throw error;
		}

		// An invalid pod may be a valid template, whose controller adds the missing volumes.
		return error.status === 403 || script.inEnglish(error.text).includes('denied') ? error.text : undefined;
	}
}

/** A refused Deployment is accepted and makes no pod, so each kind of pod is tried as a dry run first. */
export async function checkAdmission(
	runState: RunState,
	objects: readonly ApiObject[],
	signal: AbortSignal,
): Promise<void> {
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
