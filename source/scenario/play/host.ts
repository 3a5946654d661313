import type {Action, Outcome} from '../../operations/action.ts';
import type {StepProgress} from '../progress.ts';

/** What differs between running a scenario, its preflight, and following someone who types it. */
export type Host = {
	readonly signal: AbortSignal;
	act(action: Action): Promise<Outcome>;
	/** Marks a node as this run's. False if another run has it. */
	claim(node: string): Promise<boolean>;
	show(progress: Partial<StepProgress>): void;
	/** Resolves when the presenter wants to go on. */
	pause(): Promise<void>;
};
