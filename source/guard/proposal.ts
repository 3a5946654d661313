import {messageOf} from '../base/errors.ts';
import {message} from '../base/message.ts';
import type {Cluster} from '../cluster/cluster.ts';
import {forecast} from '../forecast/forecast.ts';
import {about} from '../forecast/touched.ts';
import type {Forecast, Risk} from '../forecast/types.ts';
import type {Action} from '../operations/action.ts';
import {hazardsOf} from './hazards.ts';

/** An action, and the harm in it that a plain yes does not cover. Without a forecast, it is promised to be safe. */
export type Intent = {readonly action: Action; readonly hazards: readonly Risk[]; readonly forecast?: Forecast};

/** Everything that a confirmation shows. */
export type Proposal = Required<Intent>;

export type Scope = {
	/** A scenario's. What happens there is the drill itself, and every other pod is a bystander. */
	readonly ownNamespace?: string;
	readonly signal?: AbortSignal;
};

/** Whether a pod's key, or a workload's id, is outside the run's own namespace. */
export const isOthers = (key: string, {ownNamespace}: Scope): boolean =>
	ownNamespace === undefined || !key.startsWith(`${ownNamespace}/`);

/** Whether an action touches anything but the run's own objects. */
export function reachesOut(action: Action, scope: Scope): boolean {
	if (action.type === 'scale' || action.type === 'evict') {
		return isOthers(action.type === 'scale' ? action.workload : action.pod, scope);
	}

	if (action.type === 'delete' && action.target.kind === 'Pod') {
		return isOthers(`${action.target.namespace}/`, scope);
	}

	// A scenario may apply, patch and delete only what it created.
	return scope.ownNamespace === undefined || 'nodes' in action || action.type === 'undo';
}

/** The way back must stay open, so an undo that cannot be rehearsed is only `unknown`. */
function unforeseen(error: unknown): Forecast {
	const text = message('undo-not-forecast', messageOf(error));
	const risks = [{verdict: 'unknown', cause: 'incomplete-view', ...about(''), text} as const];
	return {
		verdict: 'unknown',
		pods: [],
		workloads: [],
		unknown: [text],
		risks,
		excused: [],
		notes: [],
		seconds: 0,
	};
}

/** Forecasts an action, unless that has just been done, and changes nothing. */
export async function propose(
	cluster: Cluster,
	action: Action,
	scope: Scope = {},
	fresh?: Forecast,
): Promise<Proposal> {
	let expected: Forecast;
	try {
		expected = fresh ?? (await forecast(cluster, [action], {signal: scope.signal}));
	} catch (error) {
		if (action.type !== 'undo' || scope.signal?.aborted) {
			throw error;
		}

		expected = unforeseen(error);
	}

	const hazards = hazardsOf(cluster.state, action, expected.risks).filter(({workload}) => isOthers(workload, scope));
	return {action, forecast: expected, hazards};
}

/** The pods that a scenario did not create, and that leave their node. */
export const bystandersHit = ({forecast}: Intent, scope: Scope): Forecast['pods'] =>
	scope.ownNamespace === undefined
		? []
		: (forecast?.pods.filter(({pod, fate}) => fate !== 'stays' && isOthers(pod, scope)) ?? []);

/**
The one rule for when a yes stops holding: it holds for these terms, and for nothing more.

They name workloads, since a replacement pod has a name of its own.
*/
export function termsOf(intent: Intent, scope: Scope): string[] {
	const {action, forecast, hazards} = intent;
	const risks = forecast?.risks.filter((risk) => isOthers(risk.workload, scope) && !hazards.includes(risk)) ?? [];
	const places = 'nodes' in action ? action.nodes : [action.type];
	return [
		...places.map((place) => `changes ${place}`),
		...bystandersHit(intent, scope).map(({workload, from}) => `hits ${workload} on ${from}`),
		...risks.map(({verdict, cause, workload}) => `risks ${verdict} ${cause} ${workload}`),
		...hazards.flatMap(({cause, workload}) => places.map((place) => `endangers ${cause} ${workload} on ${place}`)),
	];
}
