// Whether there is a workload to drill, and whether it is in a state to be.
import {uniq} from 'es-toolkit';
import {idOf, splitWorkloadId, workloadKinds} from '../../api/kinds.ts';
import {traitsOf} from '../../api/owners.ts';
import {isActive} from '../../api/pods.ts';
import type {Pod} from '../../api/records.ts';
import {InputError} from '../../base/errors.ts';
import {message, type Sayable} from '../../base/message.ts';
import {nearestWord} from '../../base/spelling.ts';
import {plainLine} from '../../base/text.ts';
import {whyPending} from '../../forecast/fates.ts';
import type {ClusterState} from '../../state/state.ts';
import {describeUnready} from '../../state/unready.ts';
import {countHealthy, desiredOf, podWorkloadOf} from '../../state/workloads.ts';
import {UnmetNeedError} from '../errors.ts';
import {parseWorkloadName} from '../targets.ts';

/** The labels by which a controller tells its pods from another's, and from those of its other templates. */
export const revisionLabels = ['pod-template-hash', 'controller-revision-hash'];

/** The ids of the workloads whose pods are replaced elsewhere. */
export const drillable = (state: ClusterState): string[] =>
	workloadKinds
		.filter((kind) => traitsOf({kind}).canScale)
		.flatMap((kind) => state.all(kind))
		.flatMap((workload) => (podWorkloadOf(workload) === idOf(workload) ? idOf(workload) : []));

export function findSubject(state: ClusterState, text: string, ownNamespace: string): string {
	const {namespace, kind, name} = parseWorkloadName(text, ownNamespace);
	const found = (kind ? [kind] : workloadKinds).flatMap((each) => state.find({kind: each, namespace, name}) ?? []);
	const ids = found.map((workload) => idOf(workload));
	const all = drillable(state);
	const [id, other] = ids.filter((each) => all.includes(each));
	if (other !== undefined) {
		throw new InputError(message('subject-ambiguous', plainLine(text), ids));
	}

	if (id !== undefined) {
		return id;
	}

	if (ids[0] !== undefined) {
		throw new InputError(message('subject-kind', ids[0]));
	}

	const known = all.map((each) => splitWorkloadId(each));
	const namesakes = known.filter((each) => each.name === name);
	const names = (namesakes.length > 0 ? namesakes : known).map((each) => `${each.namespace}/${each.name}`);
	const nearest = nearestWord(`${namespace}/${name}`, names) ?? (namesakes.length > 0 ? names[0] : undefined);
	throw new InputError(message('subject-missing', plainLine(text), nearest, names));
}

/** What is wrong with a pod that is not ready. */
export const ailmentOf = (state: ClusterState, pod: Pod): Sayable =>
	pod.node
		? describeUnready(state, pod, pod.name)
		: message('saw-pod-pending', pod.name, pod.unscheduled && whyPending(pod));

/** Figures mean nothing if it is already short of pods or changing them, and it has less to spare. */
export function checkWhole(state: ClusterState, id: string): void {
	const pods = state.podsOf(id).filter((pod) => isActive(pod));
	const [ready, desired] = [countHealthy(pods), desiredOf(state, id)];
	if (desired === 0) {
		throw new UnmetNeedError(message('subject-empty', id));
	}

	const unready = pods.find(({isReady}) => !isReady);
	if (ready < desired || unready) {
		throw new UnmetNeedError(message('subject-not-whole', id, ready, desired, unready && ailmentOf(state, unready)));
	}

	if (pods.length > desired || revisionLabels.some((key) => uniq(pods.map(({labels}) => labels[key])).length > 1)) {
		throw new UnmetNeedError(message('subject-rolling', id));
	}
}
