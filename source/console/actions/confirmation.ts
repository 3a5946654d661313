import type {Identity} from '../../cluster/cluster.ts';
import {RefusalError} from '../../base/errors.ts';
import type {Sayable} from '../../base/message.ts';
import type {Question as GuardQuestion} from '../../guard/guard.ts';
import {say} from '../../words/say.ts';
import type {Choice, Question} from '../shell/dialog.ts';
import type {Session} from '../shell/session.ts';
import {line} from '../text/line.ts';
import {bad, bold, faint} from '../text/theme.ts';

export type Confirmation = Pick<Question, 'title' | 'lines' | 'pinned' | 'overlay'> & {
	readonly hazards?: readonly Sayable[];
	/** The name that has to be typed, where a key is not enough. */
	readonly node?: string;
	/** Other ways to do it. To the guard, choosing one is a no. */
	readonly choices?: readonly Choice[];
	readonly onAnswer?: (key: string | undefined) => void;
};

export const yes = 'y';

/** Every confirmation starts by naming the cluster, and that line never scrolls away. */
export function confirmationQuestion(identity: Identity, confirmation: Confirmation): Question {
	const {title, pinned = [], overlay, hazards = [], node, choices = []} = confirmation;
	const isLive = identity.mode === 'live';
	const where = isLive
		? line('On ', bold(bad('LIVE')), ' context ', bold(identity.name), faint(` (${identity.origin})`))
		: faint(`On the simulated cluster ${identity.name}`);
	const common = {title, overlay, colour: isLive ? 'red' : 'cyan', lead: where, pinned} as const;
	const lines = [...hazards.map((hazard) => bad(`! ${say(hazard)}`)), ...confirmation.lines];
	if (node === undefined) {
		return {...common, lines, choices: [{key: yes, label: 'yes, do it'}, ...choices, {key: 'n', label: 'no'}]};
	}

	const name = node;
	return {
		...common,
		lines,
		choices: [{key: 'enter', label: 'do it'}],
		field: {
			prompt: `Type ${name} to go ahead:`,
			check(text) {
				if (text !== name) {
					throw new RefusalError(`That is not ${name}.`, isLive ? 'Esc, then T, rehearses it on a twin.' : undefined);
				}
			},
		},
	};
}

/** Resolves to `yes`, to the key of another choice, or to undefined. */
export async function confirm(
	session: Session,
	confirmation: Confirmation,
	signal: AbortSignal,
): Promise<string | undefined> {
	const {identity} = session.cluster;
	const node = confirmation.hazards?.length ? (confirmation.node ?? identity.name) : undefined;
	const question = confirmationQuestion(identity, {...confirmation, node});
	const answer = await session.ask(question, signal);
	return question.field && answer !== undefined ? yes : answer;
}

/** How the guard asks in the console. */
export const consoleQuestion = (session: Session, confirmation: Confirmation, signal: AbortSignal): GuardQuestion => ({
	async ask(password) {
		const question = confirmationQuestion(session.cluster.identity, {...confirmation, node: password});
		const answer = await session.ask(question, signal);
		const key = question.field && answer !== undefined ? yes : answer;
		confirmation.onAnswer?.(key);
		return key === yes;
	},
});
