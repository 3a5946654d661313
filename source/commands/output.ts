import process from 'node:process';
import {isMessage} from '../base/message.ts';
import type {Block, Blocks} from '../report/blocks.ts';
import {textLines} from '../report/text.ts';
import {say} from '../words/say.ts';
import {plainText} from '../base/text.ts';

const joined = (blocks: Block | Blocks) =>
	textLines([blocks].flat())
		.map((line) => `${plainText(line)}\n`)
		.join('');

/** Results, on standard output. Control sequences are stripped. */
export function print(blocks: Block | Blocks): void {
	process.stdout.write(joined(blocks));
}

/** Progress and errors, on standard error. Control sequences are stripped. */
export function log(blocks: Block | Blocks): void {
	process.stderr.write(joined(blocks));
}

/** A message is in English whatever the locale. `missing` stands for undefined. */
export const jsonOf = (value: unknown, missing?: unknown): string =>
	`${JSON.stringify(value, (_key, member: unknown) => (isMessage(member) ? say(member, 'en') : (member ?? missing)), 2)}\n`;

/** A missing value is null, never an absent field. */
export function printJson(value: unknown): void {
	// JSON escapes only the first block of control characters, and a terminal obeys the second one too.
	const escape = (character: string) => String.raw`\u${character.codePointAt(0)?.toString(16).padStart(4, '0')}`;
	process.stdout.write(jsonOf(value, null).replaceAll(/[\u007F-\u009F\p{Bidi_Control}]/gu, (found) => escape(found)));
}

/** Prints a command's result in the format that `-o` asks for. */
export function printResult(format: string | undefined, json: unknown, blocks: () => Blocks): void {
	if (format === 'json') {
		printJson(json);
	} else {
		print(blocks());
	}
}

/** Whether there is a person at a keyboard and a screen. */
export const hasTerminal = (): boolean => process.stdin.isTTY && process.stdout.isTTY;
