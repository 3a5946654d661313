import type {Session} from '../shell/session.ts';

export type Handler = (session: Session, key: string) => unknown;
export type Condition = (session: Session) => boolean;

export type Binding = {
	/** As `keystrokesOf` names them. */
	readonly keys: readonly string[];
	/** For the help and docs/keys.md. */
	readonly help: string;
	readonly run: Handler;
	/** Where two bindings share a key, the first that applies takes it. */
	readonly when?: Condition;
	readonly hint?: string;
	/** The footer shows the hints that apply, lowest rank first, as far as there is room. */
	readonly rank?: number;
	/** If the footer is to show it less often than it applies. */
	readonly hintWhen?: Condition;
	/** It changes the cluster, and so is not bound on a read-only one. */
	readonly isChange?: boolean;
};

export type Section = {readonly title: string; readonly bindings: readonly Binding[]};

type Words = string | Pick<Binding, 'help' | 'hint'>;
type Options = Omit<Binding, 'keys' | 'help' | 'hint' | 'run'>;

/** `keys` are parted by spaces. */
export const bind = (keys: string, words: Words, run: Handler, options?: Options): Binding => ({
	keys: keys.split(' '),
	...(typeof words === 'string' ? {help: words} : words),
	run,
	...options,
});

export const bindChange = (keys: string, words: Words, run: Handler, options?: Options): Binding =>
	bind(keys, words, run, {...options, isChange: true});

type HandlerName<Module> = {[Name in keyof Module]: Module[Name] extends Handler ? Name : never}[keyof Module];

/** Handlers from a module that is loaded when the first of them is needed. */
export const lazily =
	<Module>(load: () => Promise<Module>) =>
	(name: HandlerName<Module>): Handler =>
	async (session, key) => {
		const loaded = await load();
		return (loaded[name] as Handler)(session, key);
	};
