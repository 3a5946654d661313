import type {Sayable} from '../../base/message.ts';

type Rule = {
	readonly title: Sayable;
	readonly result: 'pending' | 'running' | 'passed' | 'failed' | 'skipped';
	readonly saw: Sayable;
};

/** A challenge as it is shown. Its step's checkpoints are the goal's. */
export type ChallengeProgress = {
	readonly goal: string;
	/** Those that were asked for. */
	readonly hints: readonly string[];
	readonly hintCount: number;
	readonly invariants: readonly Rule[];
	/** Set once it is solved. */
	readonly lesson?: string;
	/** Shows one more hint. Set while the challenge is open. */
	readonly askHint?: () => void;
};
