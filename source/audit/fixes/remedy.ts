import type {ApiObject} from '../../api/objects.ts';
import type {AnyRecord, Pod} from '../../api/records.ts';
import type {ClusterState} from '../../state/state.ts';
import type {Message} from '../../base/message.ts';
import type {Action} from '../../operations/action.ts';
import type {Risk} from '../../forecast/types.ts';

export type Problem = Pick<Risk, 'cause' | 'workload' | 'budgets'> & {
	readonly state: ClusterState;
	/** One of the workload's pods, on a node acted on if any is. */
	readonly pod: Pod;
	/** The nodes acted on. */
	readonly nodes: ReadonlySet<string>;
};

export type Candidate = {
	readonly title: Message;
	readonly cost: Message;
	readonly actions: readonly Action[];
	/** What its commands create. Without it, they are those of its actions. */
	readonly creates?: readonly ApiObject[];
};

/** Ever larger doses of one kind of change. The first that works is offered. */
export type Ladder = readonly Candidate[];

export type Remedy = (problem: Problem) => Ladder[];

export function patching(
	{kind, namespace, name}: AnyRecord,
	words: Pick<Candidate, 'title' | 'cost'>,
	spec: unknown,
): Ladder {
	return [{...words, actions: [{type: 'patch', target: {kind, namespace, name}, patch: {spec}}]}];
}
