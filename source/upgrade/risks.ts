// What an upgrade risks beyond what the judge finds in any rehearsal.
import {uniqBy} from 'es-toolkit';
import {groupBy} from '../base/collections.ts';
import {isMessage, message, messageKey, type Sayable} from '../base/message.ts';
import {checkBlockages} from '../forecast/checks/blockages.ts';
import {blocked, unknown} from '../forecast/checks/check.ts';
import {apiDowntimes} from '../forecast/checks/control-plane.ts';
import {reconsider} from '../forecast/operated.ts';
import type {Rehearsal, Stage} from '../forecast/rehearse.ts';
import {about} from '../forecast/touched.ts';
import type {Risk} from '../forecast/types.ts';
import {closeCalls} from './lateness.ts';
import {poolsAtLimit} from './limits.ts';
import {lostLabels, lostVolumes} from './losses.ts';
import type {Play} from './play-state.ts';
import type {Holdup} from './types.ts';

/** The platform takes the node all the same. */
export const isForced = ({ending}: Pick<Holdup, 'ending'>): boolean => ending === 'force' || ending === 'proceed';

const describeHoldup = ({ending, roll, node}: Holdup, why: Sayable) =>
	message(`upgrade-${ending}s`, node, roll.timeout, why);

/** What blocks a drain at this moment, and is about to be overruled. */
export function overruledBy(stage: Stage, holdup: Holdup): Risk[] {
	const now = stage.cluster.now();
	const soFar: Rehearsal = {
		...stage,
		actions: [],
		obstacles: [...holdup.obstacles],
		stragglers: [],
		remarks: [],
		rejection: undefined,
		bystanders: undefined,
		isCapped: false,
		isRoll: true,
		doneAt: now,
		endsAt: now,
		seconds: holdup.second,
	};
	return checkBlockages(soFar, [])
		.flatMap((risk) => reconsider(risk, soFar))
		.map((risk) => ({
			...risk,
			verdict: risk.verdict === 'blocked' ? 'degraded' : risk.verdict,
			text: describeHoldup(holdup, risk.text),
		}));
}

const returnRisks = ({returns}: Play): Risk[] =>
	[...groupBy(returns, ({workload}) => workload)].map(([workload, own]) => {
		const text = message('return-may-fail', workload, own[0]!.node ?? '');
		return unknown(['returns-to-node', text], about(workload, own));
	});

const releaseRisks = ({releases}: Play): Risk[] =>
	uniqBy(releases, ({budget}) => budget).map(({pod, budget, operator: {kind, name}}) =>
		unknown(['operator', message('operator-may-lift', budget, kind, name)], about(pod.workload, [pod], [budget])),
	);

/** The nodes that something other than a pod holds. */
const nodeRisks = ({holdups}: Play): Risk[] =>
	holdups.flatMap((holdup) => {
		const {reason} = holdup;
		const cause = isMessage(reason) && reason.code === 'annotation-holds-node' ? 'do-not-disrupt' : 'rejected';
		return reason ? blocked([cause, describeHoldup(holdup, reason)]) : [];
	});

/** The judge's risks, each blockage with where it stops the upgrade, and the upgrade's own. */
export function risksOf(play: Play, overruled: readonly Risk[], judged: readonly Risk[]): Risk[] {
	const stops = play.holdups.filter((holdup) => !isForced(holdup)).toReversed();
	const holdups = new Map(stops.flatMap((holdup) => holdup.obstacles.map(({pod}) => [pod.key, holdup])));
	// An operator that we do not know may open its budget before the platform breaks it.
	const doubtful = new Set(overruled.flatMap(({verdict, budgets}) => (verdict === 'unknown' ? budgets : [])));
	const finished = new Set(play.awaited.map(({workload}) => workload));
	const placed = judged
		.filter(({cause, workload}) => cause !== 'not-replaced' || !finished.has(workload))
		.filter(({cause, budgets}) => cause !== 'broken-budget' || !budgets.some((key) => doubtful.has(key)))
		.map((risk) => {
			const holdup = risk.verdict === 'blocked' && holdups.get(risk.pods[0] ?? '');
			return holdup ? {...risk, text: describeHoldup(holdup, risk.text)} : risk;
		});
	const rebooted = play.steps.flatMap(({what, nodes}) => (what === 'reboot' ? nodes : []));
	const all = [
		...overruled,
		...apiDowntimes(play.origin, rebooted),
		...lostVolumes(play),
		...placed,
		...nodeRisks(play),
		...closeCalls(play),
		...lostLabels(play),
		...poolsAtLimit(play),
		...releaseRisks(play),
		...returnRisks(play),
	];
	return uniqBy(all, ({workload, text}) => `${workload} ${messageKey(text)}`);
}
