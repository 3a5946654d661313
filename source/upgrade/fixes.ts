import {uniqBy} from 'es-toolkit';
import {isActive} from '../api/pods.ts';
import {fixesForForecast} from '../audit/fixes/index.ts';
import {isSurgeFix} from '../audit/fixes/surge.ts';
import {unique} from '../base/collections.ts';
import {messageKey} from '../base/message.ts';
import {causes, problemKey} from '../forecast/causes.ts';
import {trialOn, type ForecastOptions} from '../forecast/forecast.ts';
import type {Base} from '../forecast/rehearse.ts';
import type {Fix, Risk, Watched} from '../forecast/types.ts';
import type {Action} from '../operations/action.ts';

const mostNodes = 4;

const drainOptions = {ignoreDaemonsets: true, deleteEmptydirData: true, force: true};

/** The audit's fixes for the worst of the risks that one node's drain shows too, each proven on that drain. */
export async function fixesFor(base: Base, risks: readonly Risk[], options: ForecastOptions & Watched): Promise<Fix[]> {
	const {state} = base.settled;
	const open = new Set(risks.map((risk) => problemKey(risk)));
	const hostOf = ({workload, pods}: Risk) =>
		(state.get('Pod', pods[0] ?? '') ?? state.podsOf(workload).find((pod) => isActive(pod) && pod.node))?.node ?? [];
	// A drain by itself has no new node to count on, so the room that it lacks is no concern here.
	const isExcused = (risk: Risk) =>
		!open.has(problemKey(risk)) &&
		(!harmed.has(risk.workload) || !causes[risk.cause].isInherent || options.isExcused?.(risk) === true);
	const harmed = new Set(risks.map(({workload}) => workload));
	const fixes: Fix[] = [];
	for (const node of unique(risks.flatMap((risk) => hostOf(risk))).slice(0, mostNodes)) {
		const actions: Action[] = [{type: 'drain', nodes: [node], options: drainOptions}];
		const trial = await trialOn(base, actions, {...options, isExcused, isHasty: true});
		fixes.push(...(await fixesForForecast(base, actions, trial, {...options, isExcused})));
		for (const risk of trial.risks) {
			open.delete(problemKey(risk));
			harmed.delete(risk.workload);
		}
	}

	// No platform drains with kubedrill's own surge.
	return uniqBy(
		fixes.filter((fix) => !isSurgeFix(fix)),
		({title}) => messageKey(title),
	);
}
