import type {Identity} from '../../cluster/cluster.ts';
import {RefusalError} from '../../base/errors.ts';
import type {Choice, Question} from '../shell/dialog.ts';
import type {Session} from '../shell/session.ts';
import {line} from '../text/line.ts';
import {bad, bold, faint} from '../text/theme.ts';

export type Confirmation = Pick<Question, 'title' | 'lines' | 'pinned' | 'overlay'> & {
	/** With any, a key is not enough: the name of `node` has to be typed. */
	readonly hazards: readonly string[];
	readonly node: string | undefined;
	/** Other ways to do it. */
	readonly choices?: readonly Choice[];
};

export const yes = 'y';

/** Every confirmation starts by naming the cluster, and that line never scrolls away. */
export function confirmationQuestion(identity: Identity, confirmation: Confirmation): Question {
	const {title, lines, pinned = [], overlay, hazards, node, choices = []} = confirmation;
	const isLive = identity.mode === 'live';
	const where = isLive
		? line('On ', bold(bad('LIVE')), ' context ', bold(identity.name), faint(` (${identity.origin})`))
		: faint(`On the simulated cluster ${identity.name}`);
	const common = {title, overlay, colour: isLive ? 'red' : 'cyan', lead: where, pinned} as const;
	if (hazards.length === 0) {
		return {...common, lines, choices: [{key: yes, label: 'yes, do it'}, ...choices, {key: 'n', label: 'no'}]};
	}

	const name = node ?? identity.name;
	return {
		...common,
		lines: [...hazards.map((hazard) => bad(`! ${hazard}`)), ...lines],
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
	const question = confirmationQuestion(session.cluster.identity, confirmation);
	const answer = await session.ask(question, signal);
	return question.field && answer !== undefined ? yes : answer;
}
