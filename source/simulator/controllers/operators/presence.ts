// Whether an operator is running, and the work that waits until it is.
import {idOf} from '../../../api/kinds.ts';
import type {Operator} from '../../../api/operators.ts';
import {isHealthy} from '../../../api/pods.ts';
import type {Pod} from '../../../api/records.ts';
import {message} from '../../../base/message.ts';
import {operatorIn, podsInSet, type PodSet} from '../../../state/operated.ts';
import {ControllerMemory, hindrances, type Task, type World} from '../../world.ts';

/** The workloads that each operator runs as, by its name. */
const homes = new ControllerMemory<readonly string[]>();

type Chore = {readonly task: Task; readonly key: string; readonly workload: string};

/** By the operator's name. */
const chores = new ControllerMemory<readonly Chore[]>();

/** By their key, which is all that a task is given. */
export const sets = new ControllerMemory<PodSet>();

export type SetTask = (world: World, set: PodSet, pods: readonly Pod[]) => void;

export const taskForSet =
	(run: SetTask): Task =>
	(world, key) => {
		const set = sets.in(world).get(key)!;
		run(world, set, podsInSet(world.state, set));
	};

export const homesOf = (world: World, {name}: Operator): readonly string[] => homes.in(world).get(name) ?? [];

function noteHome(world: World, operator: Operator | undefined, workload: string): void {
	if (operator && !homesOf(world, operator).includes(workload)) {
		homes.in(world).write(operator.name, [...homesOf(world, operator), workload]);
	}
}

/** One that was scaled to zero has no pod to be known by. */
export function noteIdleOperators(world: World): void {
	for (const kind of ['Deployment', 'StatefulSet'] as const) {
		for (const workload of world.state.all(kind).filter(({spec}) => spec.replicas === 0)) {
			noteHome(world, operatorIn(workload.spec.template.metadata.labels), idOf(workload));
		}
	}
}

/** Takes note of an operator's own pod and, once that is ready, takes up what waited for it. */
export function noteOperatorPod(world: World, pod: Pod): void {
	const operator = operatorIn(pod.labels);
	noteHome(world, operator, pod.workload);
	if (!operator || !isHealthy(pod)) {
		return;
	}

	for (const {task, key, workload} of chores.in(world).get(operator.name) ?? []) {
		world.enqueue(task, key);
		if (hindrances.in(world).get(workload)?.cause === 'operator') {
			hindrances.in(world).write(workload, undefined);
		}
	}

	chores.in(world).write(operator.name, undefined);
}

/** Whether the operator is down, in which case the chore waits for it. One that is nowhere to be seen is taken to run. */
export function awaitsOperator(world: World, operator: Operator, chore: Chore): boolean {
	const own = homesOf(world, operator);
	if (own.length === 0 || own.some((id) => world.state.podsOf(id).some((pod) => isHealthy(pod)))) {
		return false;
	}

	const others = chores
		.in(world)
		.get(operator.name)
		?.filter(({task, key}) => task !== chore.task || key !== chore.key);
	chores.in(world).write(operator.name, [...(others ?? []), chore]);
	hindrances
		.in(world)
		.write(chore.workload, {cause: 'operator', text: message('operator-down', operator.name, own[0]!)});
	return true;
}

export const isUnattended = (world: World, {operator, key, sample}: PodSet, task: Task): boolean =>
	awaitsOperator(world, operator, {task, key, workload: sample.workload});

/** Leaves a timer that is already running as it is. */
export function startTimer(world: World, task: Task, key: string, seconds: number): void {
	if (!world.hasTimer(task, key)) {
		world.setTimer(task, key, world.now + seconds * 1000);
	}
}
