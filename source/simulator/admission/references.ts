// The objects that a pod names, and without which the API server refuses it.
import {isDeepStrictEqual} from 'node:util';
import {keyOf} from '../../api/kinds.ts';
import type {PodSpec} from '../../api/objects.ts';
import {readPodSpec} from '../../api/read/pod-spec.ts';
import type {Pod, RecordOf} from '../../api/records.ts';
import {memoize, memoizePair} from '../../base/memo.ts';
import {message} from '../../base/message.ts';
import {controllerOf} from '../../state/workloads.ts';
import type {World} from '../world.ts';
import {refusal} from './refuse.ts';

function missing(world: World, pod: Pod, [kind, key]: readonly [string, string], reason: string): Error {
	const text = message('reference-refuses', kind, key, pod.workload);
	return refusal(world, pod, reason, {cause: 'missing-reference', text});
}

/** A real cluster always has the system's priority classes: a file without them does not list what is cluster-wide. */
const lacksClass = ({state, options}: World, kind: 'PriorityClass' | 'RuntimeClass', name: string) =>
	state.lacks(kind, name) && (!options.isPartial || state.get('PriorityClass', 'system-node-critical') !== undefined);

export function checkServiceAccount(world: World, pod: Pod): void {
	const name = pod.spec.serviceAccountName;
	const key = name && keyOf({namespace: pod.namespace, name});
	if (key && world.state.lacks('ServiceAccount', key)) {
		const reason = `error looking up service account ${key}: serviceaccount "${name}" not found`;
		throw missing(world, pod, ['ServiceAccount', key], reason);
	}
}

const systemPriorities = new Map([
	['system-cluster-critical', 2_000_000_000],
	['system-node-critical', 2_000_001_000],
]);

const defaultsAmong = memoize((classes: ReadonlyArray<RecordOf<'PriorityClass'>>) =>
	classes.filter(({globalDefault}) => globalDefault).toSorted((a, b) => a.value - b.value),
);

type PriorityClass = Pick<RecordOf<'PriorityClass'>, 'name' | 'value'> & {preemptionPolicy?: string};

function classOf({state}: World, name: string | undefined): PriorityClass | undefined {
	if (!name) {
		return defaultsAmong(state.all('PriorityClass'))[0];
	}

	const value = systemPriorities.get(name);
	return value === undefined ? state.get('PriorityClass', name) : {name, value};
}

/** A pod that takes after another has the default class of that one's day, which its template does not name. */
function isNamedByTemplate({state}: World, pod: Pod): boolean {
	const controller = controllerOf(state, pod);
	return !controller || controller.spec.template.spec.priorityClassName !== undefined;
}

export function withPriority(world: World, pod: Pod, spec: PodSpec): PodSpec {
	const {priorityClassName: name, priority} = spec;
	const found = classOf(world, name);
	if (found) {
		const {value, preemptionPolicy = 'PreemptLowerPriority'} = found;
		const isSame = priority === value && (spec.preemptionPolicy ?? 'PreemptLowerPriority') === preemptionPolicy;
		return isSame ? spec : {...spec, priorityClassName: found.name, priority: value, preemptionPolicy};
	}

	if (name && lacksClass(world, 'PriorityClass', name)) {
		if (isNamedByTemplate(world, pod)) {
			throw missing(world, pod, ['PriorityClass', name], `no PriorityClass with name ${name} was found`);
		}

		return withPriority(world, pod, {
			...spec,
			priorityClassName: undefined,
			priority: undefined,
			preemptionPolicy: undefined,
		});
	}

	if (name) {
		world.doubt({text: message('priority-class-unread', name, pod.workload), workload: pod.workload});
	}

	return priority === undefined ? {...spec, priority: 0} : spec;
}

const runningOn = memoizePair(({overhead, scheduling}: RecordOf<'RuntimeClass'>, spec: PodSpec) => {
	const {tolerations = []} = spec;
	const added = scheduling?.tolerations?.filter((each) => !tolerations.some((own) => isDeepStrictEqual(own, each)));
	return readPodSpec({
		...spec,
		overhead: overhead?.podFixed,
		nodeSelector: (spec.nodeSelector ?? scheduling?.nodeSelector) && {
			...spec.nodeSelector,
			...scheduling?.nodeSelector,
		},
		tolerations: [...tolerations, ...(added ?? [])],
	});
});

/** Adds the overhead of a pod's runtime class, and its rules for nodes. */
export function withRuntime(world: World, pod: Pod, spec: PodSpec): PodSpec {
	const name = spec.runtimeClassName;
	if (name && lacksClass(world, 'RuntimeClass', name)) {
		throw missing(world, pod, ['RuntimeClass', name], `pod rejected: RuntimeClass "${name}" not found`);
	}

	const runtime = name && world.state.get('RuntimeClass', name);
	return runtime ? runningOn(runtime, spec) : spec;
}
