import {memoize} from 'es-toolkit';
import type {Cluster} from '../cluster/cluster.ts';
import {affectedBy, teamsIn} from './affected.ts';
import {backOutOf} from './back-out.ts';
import type {Change, TicketOptions} from './types.ts';
import {calendarOf, windowOf} from './window.ts';
import type {Outcome} from './witness.ts';

/** All that a ticket says. `state` is the cluster before the change. */
export function ticketOf(
	{state, identity}: Pick<Cluster, 'state' | 'identity'>,
	change: Change,
	options: TicketOptions,
	outcome?: Outcome,
) {
	const teams = teamsIn(state, options.ownerLabel);
	const window = windowOf(change.course, options.start ?? outcome?.startedAt ?? Date.now());
	const nodes = change.course.waves.flatMap((wave) => wave.nodes);
	// A node that was cordoned before is meant to stay so, and a platform's old nodes may be gone.
	const toUncordon = change.kind === 'plan' ? nodes.filter((node) => !state.get('Node', node)?.isCordoned) : [];
	return {
		...change,
		...options,
		identity,
		isGo: change.verdict === 'safe' && outcome?.isSuccess !== false,
		nodes,
		window,
		affected: affectedBy(state, change.course),
		teamOf: memoize(teams.ofWorkload),
		calendar: calendarOf(state, window, teams.ofObject),
		backOut: backOutOf(identity, change.backOut, outcome?.cordoned.length ? outcome.cordoned : toUncordon),
		outcome: outcome && {
			...outcome,
			done: [...outcome.stages.values()].filter((stage) => stage === 'done').length,
			affected: affectedBy(state, outcome.course),
		},
	};
}

export type Ticket = Readonly<ReturnType<typeof ticketOf>>;
