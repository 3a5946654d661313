import {SimulatedCluster} from '../../simulator/index.ts';
import {parseDuration} from '../../base/duration.ts';
import {ApiError, RefusalError} from '../../base/errors.ts';
import {isActive} from '../../api/pods.ts';
import type {Action} from '../../operations/action.ts';
import {describeAction} from '../../operations/describe.ts';
import {explain} from '../../placement/explain.ts';
import {translate} from '../language.ts';
import type {PlannedStep} from '../outline.ts';
import type {Step} from '../schema/step.ts';
import {chainOf, type Scope} from '../scope.ts';
import {variablesSetBy} from '../step-rules.ts';
import {podsNamed} from '../targets.ts';
import {listOf} from '../variables.ts';
import {message, type Sayable} from '../../base/message.ts';
import {distinct} from '../expect/observation.ts';
import {actionsOf} from './actions.ts';
import {awaitCheckpoints} from './checkpoints.ts';
import {hasSettled, isDone, reversalsOf} from './effects.ts';
import type {Host} from './host.ts';
import {measure, pick} from './pick.ts';
import {previewOf} from './preview.ts';
import {checkAction} from './safety.ts';
import type {RunState} from './run-state.ts';

const settlingPatience = 30_000;

/** A stopped node cannot finish deleting its pods, and a label that went before its workloads would move them. */
const tidyingRank = ({type}: Action) => (type === 'recover' ? 0 : type === 'delete' ? 1 : 2);

/** What puts things back as a scope found them. */
export function tidying({reversals, cluster}: RunState, scope: Scope): Action[] {
	return [...(reversals.get(scope)?.values() ?? [])]
		.filter((action) => action.type === 'recover' || !isDone(action, cluster.state))
		.toReversed()
		.toSorted((a, b) => tidyingRank(a) - tidyingRank(b));
}

/** Does the step's choosing, which changes nothing that anyone sees, and works out the rest. */
async function prepare(runState: RunState, host: Host, planned: PlannedStep): Promise<Action[]> {
	const {scope, written} = planned;
	const step = runState.resolve(planned);
	if (step.measure) {
		measure(runState, scope, step.measure);
	}

	if (step.pick) {
		return pick(runState, host, scope, step.pick);
	}

	return written ? actionsOf(step, runState, scope) : tidying(runState, scope);
}

function remember(runState: RunState, scope: Scope, action: Action): void {
	const {cluster, script, reversals, chronicle, adapter} = runState;
	const ways = reversalsOf(action, cluster.state, script.namespace);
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
async function attempt(host: Host, action: Action, isRefusable: boolean): Promise<Sayable[]> {
	try {
		const {obstacles} = await host.act(action);
		return obstacles.map(({pod, reason}) => message('saw-about', pod.name, reason));
	} catch (error) {
		if (isRefusable && error instanceof ApiError) {
			return [error.text];
		}

		throw error;
	}
}

async function act(runState: RunState, host: Host, scope: Scope, work: {step: Step; actions: readonly Action[]}) {
	const {cluster, script} = runState;
	const {step, actions} = work;
	const {refused} = step;
	const refusals: Sayable[] = [];
	for (const action of actions) {
		if (!script.isFollowing) {
			await checkAction(runState, host, action, step);
		}

		remember(runState, scope, action);
		refusals.push(...(await attempt(host, action, refused !== undefined)));
		const isAsMeant = refused
			? refusals.some((refusal) => script.inEnglish(refusal).toLowerCase().includes(refused.toLowerCase()))
			: refusals.length === 0;
		if (!isAsMeant && !script.isFollowing) {
			const what = describeAction(action);
			throw new RefusalError(
				refused ? message('step-not-refused', what, refused, refusals) : message('step-refused', what, refusals),
			);
		}
	}

	const deadline = cluster.now() + settlingPatience;
	await cluster.until(() => actions.every((action) => hasSettled(action, cluster.state)), {
		deadline,
		signal: host.signal,
	});
	return distinct(refusals);
}

function explanationOf({cluster: {state, identity}, script}: RunState, given: NonNullable<Step['explain']>) {
	const pods = podsNamed(state, given, script.namespace).filter((pod) => isActive(pod));
	const pod = pods.find(({node}) => !node) ?? pods[0];
	if (!pod) {
		throw new RefusalError(message('step-no-pod', given.pods ?? given.workload));
	}

	return explain(state, pod, {version: identity.version});
}

/** The values that the step gave its variables. */
function valuesOf({bindings, script}: RunState, {scope, written = {}}: PlannedStep, step: Step): Sayable[] {
	const values = variablesSetBy(written)
		.map((name) => `${name} = ${String(bindings.get(scope, name))}`)
		.join(', ');
	return values.length > 0 ? [step.pick?.random ? message('pick-seeded', values, script.seed) : values] : [];
}

async function waitOut(runState: RunState, host: Host, scope: Scope, step: Step): Promise<void> {
	const {cluster} = runState;
	const restorePace = step.fastForward && cluster instanceof SimulatedCluster ? hurry(cluster) : undefined;
	try {
		if (step.wait) {
			await cluster.until(() => false, {deadline: cluster.now() + parseDuration(step.wait), signal: host.signal});
		}

		await awaitCheckpoints(runState, host, scope, listOf(step.expect));
	} finally {
		restorePace?.();
	}
}

function hurry(cluster: SimulatedCluster): () => void {
	const {speed} = cluster;
	cluster.speed = Math.max(speed, 100);
	return () => {
		cluster.speed = speed;
	};
}

/** Plays one step to its last checkpoint, or throws why not. */
export async function playStep(runState: RunState, host: Host, planned: PlannedStep): Promise<void> {
	const {cluster, script} = runState;
	const actions = await prepare(runState, host, planned);
	const step = runState.resolve(planned);
	const output = valuesOf(runState, planned, step);
	host.show({...previewOf(runState, planned, actions), output});
	await host.pause();
	host.show({result: 'running', answer: step.ask && translate(step.ask.answer, script.language)});
	if (actions.length > 0) {
		runState.since = cluster.now();
		host.show({output: [...output, ...(await act(runState, host, planned.scope, {step, actions}))]});
	}

	if (step.explain) {
		host.show({explanation: explanationOf(runState, step.explain)});
	}

	await waitOut(runState, host, planned.scope, step);
}
