// The fix that changes no manifest: the same drain, with `--surge`.
import {partition, uniqBy} from 'es-toolkit';
import {join} from 'shlex';
import {unique} from '../../base/collections.ts';
import {isMessage, message, messageKey} from '../../base/message.ts';
import {trialOn, type ForecastOptions} from '../../forecast/forecast.ts';
import type {Base} from '../../forecast/rehearse.ts';
import {revertWarnings} from '../../forecast/surges.ts';
import type {Fix, Offer, Risk} from '../../forecast/types.ts';
import type {Action, DrainOptions} from '../../operations/action.ts';
import {kubectlArgumentsOf} from '../../operations/describe.ts';
import {surgesOf} from '../../operations/surge/candidates.ts';

type Trial = readonly Action[];
type Drain = Extract<Action, {type: 'drain'}>;

const maySurge = (action: Action): action is Drain =>
	action.type === 'drain' && !action.options.surge && !action.options.disableEviction;

const surging = (action: Action): Action =>
	maySurge(action) ? {...action, options: {...action.options, surge: true}} : action;

/** `shown` are the flags of the command, where the trials have waivers that the user never gave. */
export async function surgeFixes(
	base: Base,
	workload: string,
	trials: readonly Trial[],
	{shown, ...options}: ForecastOptions & {readonly shown?: DrainOptions},
): Promise<Fix[]> {
	const {state, identity} = base.settled;
	const drain = trials[0]?.find((action) => maySurge(action));
	const own = drain ? surgesOf(state, surging(drain)).candidates.filter((each) => each.workload === workload) : [];
	if (!drain || own.length === 0) {
		return [];
	}

	// A pod that only the surge holds is news, whatever was known of its workload.
	const isExcused = (risk: Risk) => risk.text.code !== 'surge-holds' && (options.isExcused?.(risk) ?? false);
	for (const trial of trials) {
		const {risks} = await trialOn(base, trial.map(surging), {...options, isExcused, isHasty: true});
		if (risks.length > 0) {
			return [];
		}
	}

	const action = surging({...drain, options: shown ? {...shown, ignoreDaemonsets: true} : drain.options});
	const command = join(['kubedrill', ...kubectlArgumentsOf(action), '--surge', ...(identity.flags ?? [])]);
	const costs = [message('cost-surge'), ...revertWarnings(own)];
	const title = message('fix-surge', [workload]);
	return [{title, actions: [action], commands: [command], patches: [], costs, revertedBy: []}];
}

const surgedBy = ({title}: Offer) =>
	isMessage(title) && title.code === 'fix-surge' ? (title.facts[0] as string[]) : [];

export const isSurgeFix = (fix: Offer): boolean => surgedBy(fix).length > 0;

/** One flag serves every workload, so their offers become one, ahead of the others. */
export function surgeFirst<Each extends Offer>(fixes: readonly Each[]): Each[] {
	const [surges, others] = partition(fixes, (fix) => isSurgeFix(fix));
	const title = message('fix-surge', unique(surges.flatMap((fix) => surgedBy(fix))));
	const costs = uniqBy(
		surges.flatMap(({costs}) => costs),
		messageKey,
	);
	return [...surges.slice(0, 1).map((fix) => ({...fix, title, costs})), ...others];
}
