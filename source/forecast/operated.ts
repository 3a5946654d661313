// The checks know nothing of operators, which may lift a budget, and whose pods may be meant to go down.
import {isNodeReady} from '../api/nodes.ts';
import {traitsOf} from '../api/owners.ts';
import type {Pod} from '../api/records.ts';
import {isMessage, message, type Message} from '../base/message.ts';
import {webhookNamed} from '../simulator/controllers/operators/moves.ts';
import {isPrimary} from '../simulator/controllers/operators/switchover.ts';
import {operatorIn, podsInSet, setsOf, strangerOver, type PodSet} from '../state/operated.ts';
import {because, describeUnready, failingAmong} from '../state/unready.ts';
import type {Cause} from './causes.ts';
import {tallyOf} from './checks/operators.ts';
import {losesDomainsInTurn} from './domains.ts';
import {current} from './fates.ts';
import type {Rehearsal} from './rehearse.ts';
import type {Risk} from './types.ts';

type Ruling = readonly ['blocked' | 'unknown', Message];

/** Why a known operator left a budget shut. */
function rulingOf(set: PodSet, pod: Pod, budget: string, {cluster: {state}}: Rehearsal): Ruling | undefined {
	const {operator, rule} = set;
	const members = podsInSet(state, set);
	const isAlone = members.length === 1;
	const blame = (text: Message) =>
		because(
			text,
			failingAmong(state, members).map((each) => describeUnready(state, each)),
		);
	if (rule.switchover && isPrimary(rule.switchover, pod)) {
		const isManual = rule.switchover.onCordon === 'never' || rule.switchover.onCordon === 'if-node-unfit';
		const why = message(
			isAlone ? 'primary-alone' : isManual ? 'primary-by-hand' : 'primary-without-peer',
			operator.name,
		);
		return ['blocked', blame(message('operator-keeps-primary', budget, pod.key, why))];
	}

	if (rule.releasesBudget) {
		return ['blocked', message('operator-keeps-budget', operator.name, budget)];
	}

	const webhook = rule.rollsOnEviction?.webhook;
	if (webhook !== undefined && webhookNamed(state, webhook)) {
		return ['blocked', blame(message('operator-awaits-recovery', operator.name, set.name, undefined))];
	}

	// A source that does not even show the operator says nothing of its webhook.
	const isShown = () =>
		!state.gaps.has('ValidatingWebhookConfiguration') &&
		state.all('Pod').some(({labels}) => operatorIn(labels) === operator);
	if (webhook !== undefined && !isShown()) {
		return ['unknown', message('operator-webhook-unseen', operator.name, budget, webhook)];
	}

	return rule.settles && !isAlone ? ['unknown', message('operator-health-unseen', operator.name, budget)] : undefined;
}

function reconsiderBlockage(risk: Risk, pod: Pod, rehearsal: Rehearsal): Risk {
	const {cluster, obstacles} = rehearsal;
	const {state} = cluster;
	const ruled = ([verdict, text]: Ruling): Risk => ({...risk, verdict, cause: 'operator', text, isAssumed: false});
	const {reason, cause} = obstacles.find((each) => each.pod.uid === pod.uid) ?? {};
	const hindrance = cluster.hindranceOf(pod.workload);
	const down = hindrance?.cause === 'operator' ? hindrance.text : undefined;
	if (isMessage(reason) && reason.code.startsWith('operator-')) {
		return ruled(['blocked', message('operator-holds-pods', risk.pods, down ?? reason)]);
	}

	const budget = cause === 'budget' ? state.get('PodDisruptionBudget', risk.budgets[0] ?? '') : undefined;
	if (!budget || risk.cause === 'timeout') {
		return risk;
	}

	const stranger = strangerOver(state, budget) ?? strangerOver(state, pod);
	if (stranger) {
		// A budget that only waits for a replacement rests on how that is made, which is a doubt of its own.
		return risk.cause !== 'closed-budget' && traitsOf(pod.owner).replaces === 'unknown'
			? {...risk, isAssumed: true}
			: ruled(['unknown', message('operator-may-lift', budget.key, stranger.kind, stranger.name)]);
	}

	if (down) {
		return ruled(['blocked', message('operator-holds-pods', risk.pods, down)]);
	}

	const now = risk.cause === 'closed-budget' ? current(state, pod) : undefined;
	const ruling =
		now &&
		setsOf(now)
			.map((set) => rulingOf(set, now, budget.key, rehearsal))
			.find(Boolean);
	return ruling ? ruled(ruling) : risk;
}

const agentCauses = new Set<Cause>([
	'single-replica',
	'no-controller',
	'not-replaced',
	'local-data',
	'host-data',
	'broken-budget',
]);

const tieCauses = new Set<Cause>(['placement-rules', 'pinned-volume']);

/** An operator that lets a failure domain go expects its members there to wait, if their node is only cordoned. */
function awaitsNode({operator, sample: {node = ''}}: PodSet, {cluster, nodesOut, isRoll}: Rehearsal): boolean {
	const home = isRoll || !nodesOut.has(node) ? undefined : cluster.state.get('Node', node);
	return home?.isCordoned === true && isNodeReady(home) && operator.sets!.some(({oneDomain}) => oneDomain);
}

function bearsLoss(set: PodSet, rehearsal: Rehearsal): boolean {
	const tally = set.rule.quorum ? tallyOf(set, rehearsal) : undefined;
	return set.rule.oneDomain ? losesDomainsInTurn(set, rehearsal) : tally !== undefined && tally.lowest >= tally.needed;
}

/** An operator's per-node agent goes with its node, and a member with a workload of its own is no single replica. */
function isMeant({cause}: Risk, pod: Pod, rehearsal: Rehearsal): boolean {
	const {operator, keeps} = traitsOf(pod.owner);
	if (operator && keeps === 'node') {
		return rehearsal.nodesOut.has(pod.node ?? '') && agentCauses.has(cause);
	}

	const isMinor = (set: PodSet) => cause === 'single-replica' || (tieCauses.has(cause) && awaitsNode(set, rehearsal));
	return setsOf(pod).some((set) => isMinor(set) && bearsLoss(set, rehearsal));
}

/** A risk in the light of the operator whose pods it concerns. */
export function reconsider(risk: Risk, rehearsal: Rehearsal): Risk[] {
	const [key = ''] = risk.pods;
	const pod = rehearsal.base.settled.state.get('Pod', key);
	if (pod && risk.verdict === 'blocked') {
		return [reconsiderBlockage(risk, pod, rehearsal)];
	}

	return pod && isMeant(risk, pod, rehearsal) ? [] : [risk];
}
