import type {Change} from '../../api/records.ts';
import type {Action} from '../../operations/action.ts';
import type {StepProgress} from '../progress.ts';

/** What has been seen of a student's work. It follows a handout, or else a scenario's own steps. */
export type Trail = {
	/** `pending`: nothing of it was seen. `running`: some of it was. `passed`: all of it was. */
	readonly steps: readonly StepProgress[];
	/** The last step that the student has begun; -1 for none. */
	readonly furthest: number;
	/** Those that the student is asked to take, so that their marks on nodes are known for the student's. */
	readonly actions: readonly Action[];
	/** When it has to look again even if nothing changes. */
	readonly alarm?: number;
	/** Called at every change, so that the briefest state counts. */
	look(change?: Change): void;
	/** Called as the student comes to a step, for those that can be worked out only then. */
	reach?(index: number): Promise<void>;
	/** Whether the run can pass without this step. */
	isExcused(index: number): boolean;
	/** Whether there is nothing to see of this step. */
	isUnseen?(index: number): boolean;
};
