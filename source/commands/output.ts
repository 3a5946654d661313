import process from 'node:process';
import {plainText} from '../base/text.ts';

const joined = (lines: string | readonly string[]) =>
	[lines]
		.flat()
		.map((line) => `${plainText(line)}\n`)
		.join('');

/** Results, on standard output. Control sequences are stripped. */
export function print(lines: string | readonly string[]): void {
	process.stdout.write(joined(lines));
}

/** Progress and errors, on standard error. Control sequences are stripped. */
export function log(lines: string | readonly string[]): void {
	process.stderr.write(joined(lines));
}

/** A missing value is null, never an absent field. */
export function printJson(value: unknown): void {
	const json = JSON.stringify(value, (_key, member: unknown) => member ?? null, 2);
	// JSON escapes only the first block of control characters, and a terminal obeys the second one too.
	const escape = (character: string) => String.raw`\u${character.codePointAt(0)?.toString(16).padStart(4, '0')}`;
	process.stdout.write(`${json.replaceAll(/[\u007F-\u009F\p{Bidi_Control}]/gu, (character) => escape(character))}\n`);
}

/** Prints a command's result in the format that `-o` asks for. */
export function printResult(format: string | undefined, json: unknown, lines: () => readonly string[]): void {
	if (format === 'json') {
		printJson(json);
	} else {
		print(lines());
	}
}

/** Whether there is a person at a keyboard and a screen. */
export const hasTerminal = (): boolean => process.stdin.isTTY && process.stdout.isTTY;
