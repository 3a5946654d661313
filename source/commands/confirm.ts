import process from 'node:process';
import {createInterface} from 'node:readline/promises';
import type {Cluster} from '../cluster/cluster.ts';
import {plainLine} from '../base/text.ts';
import type {Question} from '../guard/guard.ts';
import type {Blocks} from '../report/blocks.ts';
import {words} from '../words/commands/confirm.ts';
import {say} from '../words/say.ts';
import type {Flags, FlagValues} from './command.ts';
import {yesFlags} from './flags.ts';
import {log} from './output.ts';

export const consentFlags = {
	...yesFlags,
	acceptHazards: {description: words.acceptHazards},
} as const satisfies Flags;

export type Consent = FlagValues<typeof consentFlags>;

/** Asks on the terminal, and resolves with the line typed: an empty one if the input ends. */
export async function ask(question: string, signal: AbortSignal): Promise<string> {
	const reader = createInterface({input: process.stdin, output: process.stderr, terminal: false});
	const ended = new Promise<string>((resolve) => {
		reader.once('close', () => {
			resolve('');
		});
	});
	try {
		const answer = await Promise.race([reader.question(`${plainLine(question)} `, {signal}), ended]);
		return answer.trim();
	} finally {
		reader.close();
	}
}

/** Logs what will change, then asks about `what`. With `--yes`, or without a terminal, nobody is there to ask. */
export function terminalQuestion(
	{identity}: Cluster,
	what: string,
	blocks: Blocks,
	{yes, signal}: {readonly yes?: boolean; readonly signal: AbortSignal},
): Question {
	const question = words.question(what, identity.name, say(identity.origin));
	const askUser = async (password: string | undefined) =>
		password === undefined
			? words.agreement.test(await ask(`${question} ${words.choices}`, signal))
			: (await ask(`${question} ${words.type(password)}`, signal)) === password;
	return {
		show() {
			log(blocks);
		},
		ask: !yes && process.stdin.isTTY && process.stderr.isTTY ? askUser : undefined,
	};
}
