import type {Flags, Invocation} from './command.ts';
import type {outputFlags, sourceFlags} from './flags.ts';

/** One thing to forecast. Its file is read for every form's flags, so `run` imports what only it needs. */
export type Form<Of extends Flags = Flags> = {
	readonly usage: string;
	readonly example: string;
	/** Beside those that choose the source and the output. */
	readonly flags: Of;
	/** `input` starts after the form's name. Resolves with the exit code. */
	readonly run: (invocation: Invocation<Of & typeof sourceFlags & typeof outputFlags>) => Promise<number>;
};

export const defineForm = <const Of extends Flags>(form: Form<Of>): Form => form as unknown as Form;
