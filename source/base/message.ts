import {say} from '../words/say.ts';

/** `words/say.ts` fills this in, so that a code and its facts are checked without anything here knowing its words. */
// eslint-disable-next-line @typescript-eslint/consistent-type-definitions, @typescript-eslint/no-empty-object-type
export interface Sentences {}

export type Code = keyof Sentences;

/** A plain string is quoted as it is: a name, a command, or Kubernetes' own words. */
export type Sayable = Message | string;

/** Wherever a sentence takes text, it takes another message too. */
type Fact<Of> = string extends Of
	? Of | Message
	: Of extends ReadonlyArray<infer Item>
		? ReadonlyArray<Fact<Item>>
		: Of;

type FactsOf<Sentence> = Sentence extends (...facts: infer Facts) => unknown
	? {[Index in keyof Facts]: Fact<Facts[Index]>}
	: [];

/** Something to tell the user, as a code and its facts. Only the top layers put it into words. */
export class Coded<Of extends Code = Code> extends String {
	constructor(
		readonly code: Of,
		readonly facts: readonly unknown[],
		english = '',
	) {
		super(english);
	}
}

// Until every caller says its messages, one also passes for its English text.
export type Message<Of extends Code = Code> = Coded<Of> & string;

export const message = <Of extends Code>(code: Of, ...facts: FactsOf<Sentences[Of]>): Message<Of> =>
	new Coded(code, facts, say(new Coded(code, facts) as unknown as Message, 'en')) as Message<Of>;

export const isMessage = (value: unknown): value is Message => value instanceof Coded;

/** The same for two messages that say the same. */
export const messageKey = (text: Sayable): string => JSON.stringify(isMessage(text) ? [text.code, text.facts] : text);
