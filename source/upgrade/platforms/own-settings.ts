import {minBy} from 'es-toolkit';
import {isMirror} from '../../api/pods.ts';
import type {Node} from '../../api/records.ts';
import {message, type Message} from '../../base/message.ts';
import type {ClusterState} from '../../state/state.ts';
import {countOf, isAmount} from './pace.ts';
import type {Platform, Prose} from './platform.ts';

export type OwnSettings = {
	/** With what the cluster says of this pool in place of the defaults. */
	readonly platform: Platform;
	/** Which those are. */
	readonly read: ReadonlyArray<'maxUnavailable' | 'drainTimeout'>;
	/** Its own settings let no node go, so the upgrade never starts. */
	readonly isFrozen: boolean;
	/** What is assumed or left out. Pools of one platform repeat most of them. */
	readonly notes: readonly Message[];
};

export const proseOf = ({en, fr = en}: Prose): Message => message('platform-prose', en, fr);

function notesOn(state: ClusterState, {name, unconfirmed = [], caveats = []}: Platform, nodes: readonly Node[]) {
	const hasBarePod = nodes.some((node) => state.podsOn(node.name).some((pod) => !pod.owner && !isMirror(pod)));
	// The answer marks the boot time as assumed in any case, and backing out is no part of the play.
	const beside = new Set(['bootTime', 'backOut', ...(hasBarePod ? [] : ['drain.barePods'])]);
	const fields = unconfirmed.filter((field) => !beside.has(field));
	return [
		...caveats.map((each) => proseOf(each)),
		...(fields.length > 0 ? [message('platform-unconfirmed', name, fields)] : []),
	];
}

export function ownSettingsOf(
	state: ClusterState,
	platform: Platform,
	pool: string,
	nodes: readonly Node[],
): OwnSettings {
	const notes = notesOn(state, platform, nodes);
	const countIn = (amount: string) => countOf(amount, nodes.length, Math.ceil);
	const spec = platform.settingsFrom && state.get(platform.settingsFrom, pool)?.spec;
	if (!spec) {
		return {platform, read: [], isFrozen: false, notes};
	}

	const stated = spec.disruption?.budgets ?? [];
	const budgets = stated.filter(({reasons = []}) => reasons.length === 0 || reasons.includes('Drifted'));
	const limits = budgets.flatMap(({nodes: amount = '', schedule}) => (!schedule && isAmount(amount) ? amount : []));
	// Budgets that are all about something else leave no limit.
	const limit = minBy(limits, countIn) ?? (stated.length > 0 ? '100%' : undefined);
	const timeout = /^(\d+[smh])+$/.exec(spec.template?.spec?.terminationGracePeriod ?? '')?.[0];
	const isScheduled = budgets.some(({schedule}) => schedule);
	return {
		platform: {
			...platform,
			...(limit && {maxUnavailable: limit}),
			...(timeout && {avoidsHeldNodes: false, drain: {...platform.drain, timeout}}),
		},
		read: [...(limit ? (['maxUnavailable'] as const) : []), ...(timeout ? (['drainTimeout'] as const) : [])],
		isFrozen: limit !== undefined && countIn(limit) === 0,
		notes: [...(isScheduled ? [message('platform-scheduled-budget', pool)] : []), ...notes],
	};
}
