import {memoize} from 'es-toolkit';
import {hasExpired} from '../audit/gate/acceptances.ts';
import {message} from '../base/message.ts';
import type {Cluster} from '../cluster/cluster.ts';
import {affectedBy, teamsIn} from './affected.ts';
import {backOutOf} from './back-out.ts';
import type {Change, Objection, TicketOptions} from './types.ts';
import {calendarOf, windowOf} from './window.ts';
import type {Outcome} from './witness.ts';

/** An acceptance that holds today is of no use to a window that ends after it. */
const lapsesBy = ({accepted}: Change, end: number): Objection[] =>
	accepted.flatMap(({cause, text, expires}) =>
		expires !== undefined && hasExpired({expires}, end)
			? {verdict: 'degraded', cause, text: message('acceptance-ends-too-soon', text, expires)}
			: [],
	);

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
	const lapses = outcome ? [] : lapsesBy(change, window.start + window.likely);
	const verdict = change.verdict === 'safe' && lapses.length > 0 ? 'degraded' : change.verdict;
	return {
		...change,
		...options,
		identity,
		verdict,
		objections: [...change.objections, ...lapses],
		isGo: verdict === 'safe' && outcome?.isSuccess !== false,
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
