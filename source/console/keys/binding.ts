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
	/** For the palette, key by key: the names that call it up, in English as in k9s, and its own help if it has one. */
	readonly commands?: ReadonlyArray<{readonly names: readonly string[]; readonly help?: string}>;
	/** In the palette, a namespace may follow its name. */
	readonly takesNamespace?: boolean;
	/** It opens a field, which gets what is typed while it loads. */
	readonly takesText?: boolean;
	/** It is not in the palette. */
	readonly isUnlisted?: boolean;
	/** It works while a question is on screen: always, or unless that is taking text. */
	readonly overDialog?: 'always' | 'unless-typing';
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

export const isWithheld = ({isChange = false}: Binding, {tab}: Session): boolean =>
	isChange && tab.shown.identity.isReadonly;

export const applies = (binding: Binding, session: Session): boolean =>
	!isWithheld(binding, session) && (binding.when?.(session) ?? true);

/** Never rejects: a failure is shown. */
export async function runBinding(binding: Binding, session: Session, key: string): Promise<void> {
	const typedAhead = binding.takesText ? [] : undefined;
	session.typedAhead ??= typedAhead;
	try {
		const result = binding.run(session, key);
		if (result instanceof Promise) {
			await result;
			session.frames.soon();
		}
	} catch (error) {
		session.fail(error);
	} finally {
		if (session.typedAhead === typedAhead) {
			session.typedAhead = undefined;
		}
	}
}

type HandlerName<Module> = {[Name in keyof Module]: Module[Name] extends Handler ? Name : never}[keyof Module];

/** Handlers from a module that is loaded when the first of them is needed. */
export const lazily =
	<Module>(load: () => Promise<Module>) =>
	(name: HandlerName<Module>): Handler =>
	async (session, key) => {
		const loaded = await load();
		return (loaded[name] as Handler)(session, key);
	};
