/** `words/say.ts` fills this in, so that a code and its facts are checked without anything here knowing its words. */
// eslint-disable-next-line @typescript-eslint/consistent-type-definitions, @typescript-eslint/no-empty-object-type, @typescript-eslint/no-empty-interface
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
	: never[];

/** Something to tell the user, as a code and its facts. Only the top layers put it into words. */
export class Message {
	constructor(
		readonly code: Code,
		readonly facts: readonly unknown[],
	) {}
}

export const message = <Of extends Code>(code: Of, ...facts: FactsOf<Sentences[Of]>): Message =>
	new Message(code, facts);

export const isMessage = (value: unknown): value is Message => value instanceof Message;

/** The same for two messages that say the same. */
export const messageKey = (text: Sayable): string => JSON.stringify(text);
