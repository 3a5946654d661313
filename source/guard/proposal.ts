import {messageOf} from '../base/errors.ts';
import {message, messageKey} from '../base/message.ts';
import type {Cluster} from '../cluster/cluster.ts';
import {forecastWithDeleted} from '../forecast/deleted.ts';
import type {Forecast, Risk} from '../forecast/types.ts';
import type {Action} from '../operations/action.ts';
import {blindSpot, graveCauses, hazardsOf} from './hazards.ts';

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
const isOthers = (key: string, {ownNamespace}: Scope): boolean =>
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
	const blank = {pods: [], workloads: [], excused: [], notes: [], seconds: 0, times: []};
	return {...blank, verdict: 'unknown', unknown: [text], risks: [blindSpot(text)]};
}

/** Forecasts an action, unless that has just been done, and changes nothing. */
export async function propose(cluster: Cluster, action: Action, scope: Scope = {}, fresh?: Forecast) {
	fresh ??= await forecastWithDeleted(cluster, [action], scope.signal).catch((error: unknown) => {
		if (action.type !== 'undo' || scope.signal?.aborted) {
			throw error;
		}

		return unforeseen(error);
	});
	const hazards = hazardsOf(cluster.state, action, fresh.risks).filter(({workload}) => isOthers(workload, scope));
	return {action, forecast: fresh, hazards} satisfies Proposal;
}

/** The pods that a scenario did not create, and that leave their node. */
export const bystandersHit = ({forecast}: Intent, scope: Scope): Forecast['pods'] =>
	scope.ownNamespace === undefined
		? []
		: (forecast?.pods.filter(({pod, fate}) => fate !== 'stays' && isOthers(pod, scope)) ?? []);

const placesOf = (action: Action) => ('nodes' in action ? action.nodes : [action.type]);

/** A grave hazard is accepted only as it was told: one more claim, or one more member down, is another. */
export function hazardTerms(action: Action, {cause, workload, text}: Risk): string[] {
	const subject = graveCauses.has(cause) ? messageKey(text) : workload;
	return placesOf(action).map((place) => `endangers ${cause} ${subject} on ${place}`);
}

/**
The one rule for when a yes stops holding: it holds for these terms, and for nothing more.

They name workloads, since a replacement pod has a name of its own.
*/
export function termsOf(intent: Intent, scope: Scope): string[] {
	const {action, forecast, hazards} = intent;
	const risks = forecast?.risks.filter((risk) => isOthers(risk.workload, scope) && !hazards.includes(risk)) ?? [];
	return [
		...placesOf(action).map((place) => `changes ${place}`),
		...bystandersHit(intent, scope).map(({workload, from}) => `hits ${workload} on ${from}`),
		...risks.map(({verdict, cause, workload}) => `risks ${verdict} ${cause} ${workload}`),
		...hazards.flatMap((hazard) => hazardTerms(action, hazard)),
	];
}
