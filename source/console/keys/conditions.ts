// When a key applies.
import {traitsOf} from '../../api/owners.ts';
import {retreat} from '../shell/browse.ts';
import type {Condition} from './binding.ts';

export const all =
	(...conditions: readonly Condition[]): Condition =>
	(session) =>
		conditions.every((condition) => condition(session));

export const either =
	(...conditions: readonly Condition[]): Condition =>
	(session) =>
		conditions.some((condition) => condition(session));

export const not =
	(condition: Condition): Condition =>
	(session) =>
		!condition(session);

export const inView =
	(name: string): Condition =>
	({view}) =>
		view.name === name;

export const onNode: Condition = ({target}) => target.node !== undefined;
export const onPod: Condition = ({target}) => target.pod !== undefined;
export const onBudget: Condition = ({target}) => target.budget !== undefined;
export const onSomething: Condition = ({target}) => Object.values(target).some(Boolean);
/** The audit has its own fixes, for the finding under the cursor. */
export const canFix: Condition = all(either(onNode, onPod), not(inView('audit')));
export const onChoice: Condition = ({view}) => view.choose !== undefined;
export const hasNodes: Condition = either(onNode, ({marked}) => marked.size > 0);
export const canScale: Condition = ({target, cluster}) =>
	traitsOf(cluster.state.workload(target.workload ?? '')).canScale === true;

export const isSimulated: Condition = ({cluster}) => cluster.identity.mode === 'simulated';
export const hasClock: Condition = ({tab}) => tab.player !== undefined;
export const inReplay: Condition = ({tab}) => tab.replay !== undefined;
export const inPresent: Condition = not(inReplay);

export const hasScenario: Condition = ({presentation}) => presentation !== undefined;
export const isPresenting: Condition = ({presentation, cluster}) =>
	presentation?.isOver === false && cluster.identity.mode !== 'replay';
export const isStepping: Condition = ({presentation}) =>
	presentation?.isOver === false && presentation.stepper.isStepping;
export const isStepWaiting: Condition = ({presentation}) => presentation?.isOver === false && presentation.isWaiting;
export const isStepAhead: Condition = ({presentation}) => (presentation?.actionsAhead.length ?? 0) > 0;

export const canSwitch: Condition = ({tasks}) => tasks.changing === undefined;
export const awaitsKey: Condition = ({tasks}) => tasks.waiting !== undefined;
export const canStopAfterWave: Condition = ({tasks}) => tasks.running.some((task) => task.stopAfterWave);
export const canCancel: Condition = either(isPresenting, ({tasks}) => tasks.latest !== undefined);
export const canRetreat: Condition = (session) => retreat(session) !== undefined;
export const hasChanges: Condition = ({tab}) =>
	tab.journal.some(({id, isRunning}) => id === tab.run.id || isRunning !== true);
