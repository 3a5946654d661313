import {minBy} from 'es-toolkit';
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

const notesOn = ({name, unconfirmed = [], caveats = []}: Platform) => [
	...caveats.map((each) => proseOf(each)),
	...(unconfirmed.length > 0 ? [message('platform-unconfirmed', name, unconfirmed)] : []),
];

export function ownSettingsOf(state: ClusterState, platform: Platform, pool: string, size: number): OwnSettings {
	const spec = platform.settingsFrom && state.get(platform.settingsFrom, pool)?.spec;
	if (!spec) {
		return {platform, read: [], isFrozen: false, notes: notesOn(platform)};
	}

	const stated = spec.disruption?.budgets ?? [];
	const budgets = stated.filter(({reasons = []}) => reasons.length === 0 || reasons.includes('Drifted'));
	const limits = budgets.flatMap(({nodes = '', schedule}) => (!schedule && isAmount(nodes) ? nodes : []));
	// Budgets that are all about something else leave no limit.
	const limit = minBy(limits, (nodes) => countOf(nodes, size, Math.ceil)) ?? (stated.length > 0 ? '100%' : undefined);
	const timeout = /^(\d+[smh])+$/.exec(spec.template?.spec?.terminationGracePeriod ?? '')?.[0];
	const isScheduled = budgets.some(({schedule}) => schedule);
	return {
		platform: {
			...platform,
			...(limit && {maxUnavailable: limit}),
			...(timeout && {avoidsHeldNodes: false, drain: {...platform.drain, timeout}}),
		},
		read: [...(limit ? (['maxUnavailable'] as const) : []), ...(timeout ? (['drainTimeout'] as const) : [])],
		isFrozen: limit !== undefined && countOf(limit, size, Math.ceil) === 0,
		notes: [...(isScheduled ? [message('platform-scheduled-budget', pool)] : []), ...notesOn(platform)],
	};
}
