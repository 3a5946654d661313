// What an upgrade risks beyond what the judge finds in any rehearsal.
import {maxBy, uniqBy} from 'es-toolkit';
import {idOf} from '../api/kinds.ts';
import {hostnameLabel} from '../api/nodes.ts';
import {claimsOf} from '../api/pods.ts';
import type {Pod, RecordOf} from '../api/records.ts';
import {groupBy, unique} from '../base/collections.ts';
import {parseDuration} from '../base/duration.ts';
import {isMessage, message, type Sayable} from '../base/message.ts';
import {checkBlockages} from '../forecast/checks/blockages.ts';
import {blocked, degraded, unknown} from '../forecast/checks/check.ts';
import {reconsider} from '../forecast/operated.ts';
import type {Rehearsal, Stage} from '../forecast/rehearse.ts';
import {about, keysOf} from '../forecast/touched.ts';
import type {Risk} from '../forecast/types.ts';
import type {Obstacle} from '../operations/action.ts';
import {setsOf} from '../state/operated.ts';
import {occupantsFor} from './emptying.ts';
import type {Play} from './play-state.ts';
import type {Holdup, Roll} from './types.ts';

/** The platform takes the node all the same. */
export const isForced = ({ending}: Holdup): boolean => ending === 'force' || ending === 'proceed';

export const describeHoldup = ({ending, roll, node}: Holdup, why: Sayable) =>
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

/** The pods whose grace period alone could outlast a timeout that fails the upgrade. Known operators' ask for more than they use. */
export function stragglersOf({origin, emptied}: Play): Obstacle[] {
	const mayFail = ({timeout, platform: {drain}}: Roll) =>
		timeout > 0 &&
		drain.onTimeout === 'fail' &&
		(drain.maxGrace === undefined || parseDuration(drain.maxGrace) > timeout);
	const mayOutlast = (pod: Pod, {timeout}: Roll) =>
		pod.phase === 'Running' && pod.spec.terminationGracePeriodSeconds * 1000 > timeout && setsOf(pod).length === 0;
	return emptied
		.filter(({roll}) => mayFail(roll))
		.flatMap(({roll, node}) => occupantsFor(origin, roll, node).asked.filter((pod) => mayOutlast(pod, roll)))
		.map((pod) => ({pod, cause: 'terminating', reason: message('pod-still-terminating')}));
}

/** The model's times are good to a quarter, so a drain that uses more of its timeout than this may miss it. */
const safeShare = 0.75;

function closeCalls({emptied}: Play): Risk[] {
	const close = emptied.filter(({roll: {timeout}, time}) => timeout > 0 && time > timeout * safeShare);
	const worst = maxBy(close, ({roll, time}) => time / roll.timeout);
	return worst ? [unknown(['timeout', message('drain-cuts-it-fine', worst.node, worst.time, worst.roll.timeout)])] : [];
}

/** The nodes that a volume is on, if it names them one by one. */
function hostsOf({spec}: RecordOf<'PersistentVolume'>, byHostname: ReadonlyMap<string, string>): string[] {
	const hosts = (spec.nodeAffinity?.required?.nodeSelectorTerms ?? []).map(
		({matchExpressions = [], matchFields = []}) =>
			[...matchExpressions, ...matchFields]
				.filter(({operator}) => operator === 'In')
				.map(({values = []}) => values.map((value) => byHostname.get(value)))
				.find((names) => names.length > 0 && !names.includes(undefined)),
	);
	return hosts.includes(undefined) ? [] : (hosts.flat() as string[]);
}

/** A local volume goes with its machine, whether or not a pod has it mounted. */
function lostVolumes({origin, steps}: Play): Risk[] {
	const removed = steps.flatMap(({what, nodes}) => (what === 'remove' ? nodes : []));
	const byHostname = new Map(
		removed.flatMap((name) =>
			[name, origin.get('Node', name)?.labels[hostnameLabel] ?? name].map((host) => [host, name]),
		),
	);
	const lost = origin.all('PersistentVolumeClaim').flatMap((claim) => {
		const volume = origin.get('PersistentVolume', claim.spec.volumeName ?? '');
		const hosts = volume ? hostsOf(volume, byHostname) : [];
		const users = hosts.flatMap((name) => origin.podsOn(name));
		const pod = users.find((each) => each.namespace === claim.namespace && claimsOf(each).includes(claim.name));
		// An ephemeral volume would have gone with its pod anyway.
		return hosts.length > 0 && claim.owner?.kind !== 'Pod' ? {claim, hosts, pod} : [];
	});
	return [...groupBy(lost, ({claim, pod}) => pod?.workload ?? idOf(claim))].map(([workload, own]) => {
		const text = message(
			'local-volumes-lost',
			keysOf(own.map(({claim}) => claim)),
			unique(own.flatMap(({hosts}) => hosts)),
		);
		return degraded(
			['host-data', text],
			about(
				workload,
				own.flatMap(({pod}) => pod ?? []),
			),
		);
	});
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
	return [
		...overruled,
		...lostVolumes(play),
		...placed,
		...nodeRisks(play),
		...closeCalls(play),
		...releaseRisks(play),
		...returnRisks(play),
	];
}
