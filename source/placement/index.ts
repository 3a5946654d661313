export {explain, type Explanation, type NodeVerdict} from './explain.ts';
export {fitsNodeAffinity} from './node-selector.ts';
export type {Preemption} from './preemption.ts';
export {schedule, type Placed, type Placement, type ScheduleOptions, type Unplaced} from './schedule.ts';
export type {TieBreak} from './ties.ts';
export {doubtsOf, unknownsOf} from './unknowns.ts';
