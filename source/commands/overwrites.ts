import {statSync} from 'node:fs';
import {attempt} from 'es-toolkit';
import {InputError} from '../base/errors.ts';
import {words} from '../words/commands/main.ts';
import type {Flags} from './command.ts';

const outputs = new Set(['report', 'junit', 'record', 'cast', 'save']);

/** The same for every name of a file. Devices and pipes lose nothing. */
function identityOf(path: unknown): string | undefined {
	const [, found] = attempt(() => statSync(String(path), {bigint: true}));
	return found?.isFile() ? `${found.dev} ${found.ino}` : undefined;
}

/** A slip of the keyboard must not turn the only copy of a dump into its report. */
export function refuseOverwrites(
	flags: Flags,
	values: Readonly<Record<string, unknown>>,
	input: readonly string[],
): void {
	for (const output of Object.keys(flags).filter((name) => outputs.has(name) && values[name] !== undefined)) {
		// A plan may be saved over its earlier self.
		const isRead = (name: string) => name !== output && !(output === 'save' && name === 'load');
		const others = Object.keys(flags).filter((name) => flags[name]?.value?.endsWith('FILE') && isRead(name));
		const written = identityOf(values[output]);
		if (
			written &&
			[...input, ...others.flatMap((name) => values[name] ?? [])].some((path) => identityOf(path) === written)
		) {
			throw new InputError(words.wouldOverwrite(`--${output}`, String(values[output])));
		}
	}
}
