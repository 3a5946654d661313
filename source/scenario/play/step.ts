import {SimulatedCluster} from '../../simulator/index.ts';
import {parseDuration} from '../../base/duration.ts';
import {ApiError, RefusalError} from '../../base/errors.ts';
import type {Cluster} from '../../cluster/cluster.ts';
import {isActive} from '../../api/pods.ts';
import type {Action} from '../../operations/action.ts';
import {describeAction} from '../../operations/describe.ts';
import {explain} from '../../placement/explain.ts';
import {playChallenge} from '../challenge/play.ts';
import {translate} from '../language.ts';
import type {Step} from '../schema/step.ts';
import {variablesSetBy} from '../step-rules.ts';
import {awaitRecovery} from '../subject/recovery.ts';
import {recovery} from '../subject/schema.ts';
import {checkAim} from '../subject/sparing.ts';
import {podsNamed} from '../targets.ts';
import {isNeedless} from '../sections.ts';
import {chainOf} from '../scope.ts';
import {listOf} from '../variables.ts';
import {message, type Sayable} from '../../base/message.ts';
import {distinct} from '../expect/observation.ts';
import {actionsOf} from './actions.ts';
import {checkpointsSoFar, remarkIfDoneByHand} from './by-hand.ts';
import {awaitCheckpoints} from './checkpoints.ts';
import {hasSettled, isDone, reversalsOf} from './effects.ts';
import {measure, pick} from './pick.ts';
import {previewOf} from './preview.ts';
import {checkAction} from './safety.ts';
import {resolveStep, type InScope, type RunState, type Turn} from './run-state.ts';

const settlingPatience = 30_000;

/** A stopped node cannot finish deleting its pods, and a label that went before its workloads would move them. */
const tidyingRank = ({type}: Action) => (type === 'recover' ? 0 : type === 'delete' ? 1 : 2);

/** What puts things back as a scope found them. */
export function tidying({reversals, cluster, scope}: InScope): Action[] {
	return [...(reversals.get(scope)?.values() ?? [])]
		.filter((action) => action.type === 'recover' || !isDone(action, cluster.state))
		.toReversed()
		.toSorted((a, b) => tidyingRank(a) - tidyingRank(b));
}

/** Does the step's choosing, which changes nothing that anyone sees, and works out the rest. */
async function prepare(turn: Turn): Promise<Action[]> {
	turn.subjects.reach(turn);
	const step = resolveStep(turn);
	if (step.measure) {
		measure(turn, step.measure);
	}

	if (step.pick) {
		return pick(turn, step.pick);
	}

	return turn.written ? actionsOf(step, turn) : tidying(turn);
}

function remember({cluster, namespace, scope, reversals, chronicle, adapter}: Turn, action: Action): void {
	const ways = reversalsOf(action, cluster.state, namespace);
	for (const each of chainOf(scope)) {
		// The earliest way back wins, and keeps its place.
		const known = reversals.get(each) ?? [];
		reversals.set(each, new Map([...known, ...ways, ...known]));
	}

	const pod = action.type === 'evict' ? cluster.state.get('Pod', action.pod) : undefined;
	const target = action.type === 'delete' ? cluster.state.find(action.target) : pod;
	const workloads = [action.type === 'scale' && action.workload, target?.kind === 'Pod' && target.workload];
	for (const name of 'nodes' in action ? action.nodes : workloads.filter((each) => each !== false)) {
		chronicle.touched.add(name);
	}

	if (action.type === 'delete') {
		adapter.forget(action.target);
	}
}

/** Resolves with the refusals, if the step is meant to meet some. */
async function attempt(turn: Turn, action: Action, isRefusable: boolean): Promise<Sayable[]> {
	try {
		const {obstacles} = await turn.act(action);
		return obstacles.map(({pod, reason}) => message('saw-about', pod.name, reason));
	} catch (error) {
		if (isRefusable && error instanceof ApiError) {
			return [error.text];
		}

		throw error;
	}
}

async function act(turn: Turn, step: Step, actions: readonly Action[]) {
	const {cluster, inEnglish, signal} = turn;
	const {refused} = step;
	const refusals: Sayable[] = [];
	for (const action of actions) {
		const subject = turn.written && turn.subjects.of(turn.scope);
		if (subject) {
			checkAim(action, subject, turn);
		}

		await checkAction(turn, action, step);
		remember(turn, action);
		refusals.push(...(await attempt(turn, action, refused !== undefined)));
		const isAsMeant = refused
			? refusals.some((refusal) => inEnglish(refusal).toLowerCase().includes(refused.toLowerCase()))
			: refusals.length === 0;
		if (!isAsMeant) {
			const what = describeAction(action);
			throw new RefusalError(
				refused ? message('step-not-refused', what, refused, refusals) : message('step-refused', what, refusals),
			);
		}
	}

	const deadline = cluster.now() + settlingPatience;
	await cluster.until(() => actions.every((action) => hasSettled(action, cluster.state)), {deadline, signal});
	return distinct(refusals);
}

function explanationOf({cluster: {state, identity}, namespace}: Turn, given: NonNullable<Step['explain']>) {
	const pods = podsNamed(state, given, namespace).filter((pod) => isActive(pod));
	const pod = pods.find(({node}) => !node) ?? pods[0];
	if (!pod) {
		throw new RefusalError(message('step-no-pod', given.pods ?? given.workload));
	}

	return explain(state, pod, {version: identity.version});
}

/** The values that the step gave its variables. */
function valuesOf({bindings, seed, scope, written = {}}: Turn, step: Step): Sayable[] {
	const values = variablesSetBy(written)
		.map((name) => `${name} = ${String(bindings.get(scope, name))}`)
		.join(', ');
	return values.length > 0 ? [step.pick?.random ? message('pick-seeded', values, seed) : values] : [];
}

/** Runs a simulated cluster's clock fast for as long as the work takes. */
export async function hurried<Result>(cluster: Cluster, isHurried: boolean, work: () => Promise<Result>) {
	if (!isHurried || !(cluster instanceof SimulatedCluster)) {
		return work();
	}

	const {speed} = cluster;
	cluster.speed = Math.max(speed, 100);
	try {
		return await work();
	} finally {
		cluster.speed = speed;
	}
}

/** Whether a step is left out on the way to a later one. Tidying is, if there is nothing to tidy. */
export function isLeftOut({outline, reversals}: RunState, index: number, destination: number): boolean {
	const step = index < destination ? outline.steps[index] : undefined;
	return (
		step !== undefined &&
		isNeedless(outline, index, destination) &&
		(Boolean(step.written) || !reversals.has(step.scope))
	);
}

/** Plays one step to its last checkpoint, or throws why not. */
export async function playStep(turn: Turn): Promise<void> {
	const {cluster, show, signal} = turn;
	const actions = await prepare(turn);
	const step = resolveStep(turn);
	const output = [...valuesOf(turn, step), ...((step.pick?.busiest && turn.subjects.of(turn.scope)?.warnings) ?? [])];
	show({...previewOf(turn, actions), output});
	await turn.pause?.();
	show({result: 'running', answer: step.ask && translate(step.ask.answer, turn.language)});
	const remark = remarkIfDoneByHand(turn, actions);
	if (remark) {
		// A drain still leaves its cordon.
		const rest = actions.filter((action) => !isDone(action, cluster.state));
		await act(turn, {...step, refused: undefined}, rest);
		show({output: [...output, remark], isRefusal: false, checkpoints: checkpointsSoFar(turn, listOf(step.expect))});
		return;
	}

	if (actions.length > 0) {
		turn.chronicle.since = cluster.now();
		show({output: [...output, ...(await act(turn, step, actions))]});
	}

	if (step.explain) {
		show({explanation: explanationOf(turn, step.explain)});
	}

	await hurried(cluster, step.fastForward === true, async () => {
		const subject = step.wait === recovery && turn.subjects.of(turn.scope);
		if (subject) {
			await awaitRecovery(turn, subject);
		} else if (step.wait) {
			await cluster.until(() => false, {deadline: cluster.now() + parseDuration(step.wait), signal});
		}

		const expected = listOf(step.expect);
		await (step.challenge ? playChallenge(turn, step.challenge, expected) : awaitCheckpoints(turn, expected));
	});
}
