import {once} from 'node:events';
import process from 'node:process';
import {createInterface} from 'node:readline/promises';
import type {Cluster} from '../cluster/cluster.ts';
import {plainLine} from '../base/text.ts';
import {Guard, type Question} from '../guard/guard.ts';
import type {Proposal} from '../guard/proposal.ts';
import type {Actor} from '../operations/action.ts';
import {describeAction} from '../operations/describe.ts';
import type {Blocks} from '../report/blocks.ts';
import {words} from '../words/commands/confirm.ts';
import {say} from '../words/say.ts';
import type {FlagValues} from './command.ts';
import {yesFlags} from './flags.ts';
import {log} from './output.ts';

export const consentFlags = {...yesFlags, acceptHazards: {description: words.acceptHazards}} as const;

export type Consent = FlagValues<typeof consentFlags>;
export type Manner = {readonly yes?: boolean; readonly signal: AbortSignal};

/** Asks on the terminal, and resolves with the line typed: an empty one if the input ends. */
export async function ask(question: string, signal: AbortSignal): Promise<string> {
	const reader = createInterface({input: process.stdin, output: process.stderr, terminal: false});
	try {
		const answer = await Promise.race([reader.question(`${plainLine(question)} `, {signal}), once(reader, 'close')]);
		return typeof answer === 'string' ? answer.trim() : '';
	} finally {
		reader.close();
	}
}

/** Logs what will change, then asks about `what`. With `--yes`, or without a terminal, nobody is there to ask. */
export function terminalQuestion({identity}: Cluster, what: string, blocks: Blocks, {yes, signal}: Manner): Question {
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

/** The guard of a command that performs one action. */
export function terminalGuard(actor: Actor & Manner, {yes, acceptHazards}: Consent, draw: (shown: Proposal) => Blocks) {
	const question = (proposal: Proposal) =>
		terminalQuestion(actor.cluster, say(describeAction(proposal.action)), draw(proposal), {yes, signal: actor.signal});
	return new Guard(actor, {yes, acceptHazards, question});
}
