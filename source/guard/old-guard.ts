import type {Cluster} from '../cluster/cluster.ts';
import {differences} from './compare.ts';
import {forecast} from '../forecast/forecast.ts';
import type {Forecast} from '../forecast/types.ts';
import {RefusalError} from '../base/errors.ts';
import type {Pod} from '../api/records.ts';
import {Timeline, type Move} from '../state/timeline.ts';
import type {Action, Actor, Outcome} from '../operations/action.ts';
import {describeAction, kubectlFor} from '../operations/describe.ts';
import {perform} from '../operations/perform.ts';
import {hazardsOf, type Hazard} from './old-hazards.ts';

export type {Hazard} from './old-hazards.ts';

/** Everything that a confirmation shows. */
export type Proposal = {
	readonly action: Action;
	readonly description: string;
	/** The kubectl commands that do the same, on the same context. */
	readonly commands: readonly string[];
	readonly forecast: Forecast;
	/** If there are any, a plain yes is not enough: it takes `--force`, or the node's name typed. */
	readonly hazards: readonly Hazard[];
	/** What undo cannot take back, if anything. */
	readonly warning: string | undefined;
};

export type ProposalOptions = {
	/** By default every pod is one. */
	readonly isBystander?: (pod: Pod) => boolean;
	readonly signal?: AbortSignal;
};

export type GuardOptions = Pick<ProposalOptions, 'isBystander'> & {
	readonly confirm: (proposal: Proposal) => Promise<boolean>;
	/** Called when the action itself is over. Passing it makes the guard wait for the moves to end, to compare them. */
	readonly onPerformed?: (outcome: Outcome) => void;
};

export type GuardedOutcome = Outcome & {
	readonly forecast: Forecast;
	/** Where the outcome differed from the forecast. Empty without `onPerformed`. */
	readonly differences: readonly string[];
};

export class DeclinedError extends RefusalError {
	constructor() {
		super('Not confirmed. Nothing was changed.');
	}
}

// Real pods pull images and warm up, which the model knows nothing of.
const recoveryAllowance = 60_000;

/** Forecasts an action, and changes nothing. */
export async function propose(cluster: Cluster, action: Action, options: ProposalOptions = {}): Promise<Proposal> {
	const {isBystander = () => true, signal} = options;
	const {mode, name} = cluster.identity;
	const expected = await forecast(cluster, [action], {signal});
	const isRemovingPods = expected.pods.some(({fate}) => fate !== 'stays') || action.type === 'delete';
	return {
		action,
		description: describeAction(action),
		commands: kubectlFor(action, mode === 'live' ? name : undefined),
		forecast: expected,
		hazards: hazardsOf(cluster.state, action, expected, isBystander),
		warning: isRemovingPods ? 'Evictions and deletions cannot be undone, and pods do not move back.' : undefined,
	};
}

// Time for pods to land on a node, or to fail, while its confirmation is on screen.
const proposalLifetime = 2000;

const harmsIn = ({hazards, forecast}: Proposal) => [
	...hazards.map(({workload}) => `hazard ${workload}`),
	...forecast.harms.map(({type, workload}) => `${type} ${workload}`),
];

/** Asks until the user has agreed to a proposal that still holds. */
async function agree(action: Action, {cluster, signal}: Actor, options: GuardOptions): Promise<Proposal> {
	const proposeNow = async () => propose(cluster, action, {isBystander: options.isBystander, signal});
	let proposal = await proposeNow();
	for (;;) {
		const askedAt = cluster.now();
		if (!(await options.confirm(proposal))) {
			throw new DeclinedError();
		}

		const accepted = harmsIn(proposal);
		proposal = cluster.now() - askedAt > proposalLifetime ? await proposeNow() : proposal;
		if (harmsIn(proposal).every((harm) => accepted.includes(harm))) {
			return proposal;
		}
	}
}

const hasEnded = ({pod, goneAt, replacement, readyAt}: Move) =>
	readyAt !== undefined || replacement?.unscheduled !== undefined || (!pod.owner && goneAt !== undefined);

async function waitForMoves({cluster, signal}: Actor, expected: Forecast, timeline: Timeline, outcome: Outcome) {
	const blocked = new Set(outcome.obstacles.map(({pod}) => pod.key));
	const awaited = expected.pods.filter(({pod, fate}) => (fate === 'moved' || fate === 'pending') && !blocked.has(pod));
	await cluster.until(
		() => {
			const ended = new Set(timeline.moves.filter((move) => hasEnded(move)).map((move) => move.pod.key));
			return awaited.every(({pod, from}) => ended.has(pod) || from === undefined);
		},
		{deadline: cluster.now() + expected.seconds * 1000 + recoveryAllowance, signal},
	);
}

/** The one way that commands, the console and scenarios change a cluster: forecast, confirm, then act. */
export async function guarded(action: Action, actor: Actor, options: GuardOptions): Promise<GuardedOutcome> {
	const {cluster} = actor;
	if (cluster.identity.isReadonly) {
		throw new RefusalError(
			`${describeAction(action)}: refused, because this cluster was opened read-only.`,
			'Rehearse it on a twin.',
		);
	}

	const {forecast: expected} = await agree(action, actor, options);
	const timeline = new Timeline();
	const unsubscribe = cluster.subscribe((change) => {
		timeline.apply(change, cluster.state);
	});
	try {
		const outcome = await perform(action, actor);
		if (!options.onPerformed) {
			return {...outcome, forecast: expected, differences: []};
		}

		options.onPerformed(outcome);
		await waitForMoves(actor, expected, timeline, outcome);
		return {...outcome, forecast: expected, differences: differences(expected, timeline, outcome)};
	} finally {
		unsubscribe();
	}
}
