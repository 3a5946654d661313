export type Flag = {
	readonly description: string;
	/** The placeholder for its value in the help, such as `FILE`. Without one the flag is a switch. */
	readonly value?: string;
	readonly short?: string;
	readonly isMultiple?: boolean;
	/** Its value is never shown. */
	readonly isSecret?: boolean;
	readonly choices?: readonly string[];
	/** What a switch may be set to, only ever after `=`, so that it never takes the next word. */
	readonly variants?: readonly string[];
};

/** By camel-case name: `ignoreDaemonsets` is typed as `--ignore-daemonsets`. */
export type Flags = Readonly<Record<string, Flag>>;

export type FlagValues<Of extends Flags> = {
	readonly [Name in keyof Of]: Of[Name] extends {isMultiple: true}
		? readonly string[]
		: Of[Name] extends {value: string}
			? string | undefined
			: Of[Name] extends {variants: ReadonlyArray<infer Variant>}
				? boolean | Variant
				: boolean;
};

export type Invocation<Of extends Flags = Flags> = {
	/** The arguments after the command's name. */
	readonly input: readonly string[];
	readonly flags: FlagValues<Of>;
	/** Aborts on SIGINT, SIGTERM, SIGHUP or a closed pipe. */
	readonly signal: AbortSignal;
};

export type Command<Of extends Flags = Flags> = {
	/** One line for each form, without the program's name: `drain NODE...`. */
	readonly usage: readonly string[];
	readonly description: string;
	readonly flags: Of;
	/** Where the first argument decides which of the flags apply. */
	readonly forms?: ReadonlyMap<string, {readonly flags: Flags}>;
	/** Without the program's name. */
	readonly examples: readonly string[];
	/** The fewest and most arguments. By default, none. */
	readonly arguments?: readonly [number, number];
	/** Resolves with the exit code. */
	readonly run: (invocation: Invocation<Of>) => Promise<number>;
};

export const defineCommand = <const Of extends Flags>(command: Command<Of>): Command => command as unknown as Command;
