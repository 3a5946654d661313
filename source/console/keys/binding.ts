import type {Session} from '../shell/session.ts';
import type {Condition} from './conditions.ts';

export type Handler = (session: Session, key: string) => unknown;

/** The footer shows the hints that apply, lowest rank first, as far as there is room. */
export type Hint = readonly [rank: number, english: string, french?: string];

export type Binding = {
	/** As `keystrokesOf` names them. */
	readonly keys: readonly string[];
	/** For the help and docs/keys.md. */
	readonly help: string;
	readonly run: Handler;
	/** Where two bindings share a key, the first that applies takes it. */
	readonly when?: Condition;
	readonly hint?: Hint;
	/** If the footer is to show it less often than it applies. */
	readonly hintWhen?: Condition;
	/** It changes the cluster, and so is not bound on a read-only one. */
	readonly isChange?: boolean;
};

export type Section = {readonly title: string; readonly bindings: readonly Binding[]};

type Options = Omit<Binding, 'keys' | 'help' | 'run'>;

/** `keys` are parted by spaces. */
export const bind = (keys: string, help: string, run: Handler, options?: Options): Binding => ({
	keys: keys.split(' '),
	help,
	run,
	...options,
});

export const bindChange = (keys: string, help: string, run: Handler, options?: Options): Binding =>
	bind(keys, help, run, {...options, isChange: true});

/** Handlers from a module that is loaded when the first of them is needed. */
export const lazily =
	<Module>(load: () => Promise<Module>) =>
	(pick: (module: Module) => Handler): Handler =>
	async (session, key) =>
		pick(await load())(session, key);
