import {join} from 'shlex';
import type {ApiObject} from '../../api/objects.ts';
import type {Pod} from '../../api/records.ts';
import type {ClusterState} from '../../state/state.ts';
import {kubectl} from '../../operations/describe.ts';
import type {Fix, Risk} from '../../forecast/types.ts';

export type Problem = Pick<Risk, 'cause' | 'workload' | 'budgets'> & {
	readonly state: ClusterState;
	/** One of the workload's pods, on a node acted on if any is. */
	readonly pod: Pod;
	/** The nodes acted on. */
	readonly nodes: ReadonlySet<string>;
};

/** Its commands, unless given, are those of its actions. */
export type Candidate = Omit<Fix, 'commands'> & Partial<Fix>;

export const creationCommand = (object: ApiObject): string =>
	`${join(['echo', JSON.stringify(object)])} | ${kubectl('create', '-f', '-')}`;

/** Ever larger doses of one kind of change. The first that works is offered. */
export type Ladder = readonly Candidate[];

export type Remedy = (problem: Problem) => Ladder[];
