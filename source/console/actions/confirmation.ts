import type {Identity} from '../../cluster/cluster.ts';
import {RefusalError} from '../../base/errors.ts';
import type {Sayable} from '../../base/message.ts';
import type {Question as GuardQuestion} from '../../guard/guard.ts';
import {words} from '../../words/console/actions.ts';
import {common} from '../../words/report/common.ts';
import {say} from '../../words/say.ts';
import type {Choice, Question} from '../shell/dialog.ts';
import type {Session} from '../shell/session.ts';
import {line} from '../text/line.ts';
import {bad, bold, faint} from '../text/theme.ts';

export type Confirmation = Pick<Question, 'title' | 'lines' | 'pinned' | 'overlay'> & {
	/** The cluster to name, if it is not the one on screen. */
	readonly identity?: Identity;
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
		? line(
				words.onLive[0],
				bold(bad(common.modes.live)),
				words.onLive[1],
				bold(identity.name),
				faint(` (${identity.origin})`),
			)
		: faint(words.onSimulated(identity.name));
	const frame = {title, overlay, colour: isLive ? 'red' : 'cyan', lead: where, pinned} as const;
	const lines = [...hazards.map((hazard) => bad(`! ${say(hazard)}`)), ...confirmation.lines];
	if (node === undefined) {
		return {...frame, lines, choices: [{key: yes, label: words.yes}, ...choices, {key: 'n', label: common.no}]};
	}

	return {
		...frame,
		lines,
		choices: [{key: 'enter', label: words.doIt}],
		field: {
			prompt: words.type(node),
			check(text) {
				if (text !== node) {
					throw new RefusalError(words.mistyped(node), isLive ? words.tryTwin : undefined);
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
		const question = confirmationQuestion(confirmation.identity ?? session.cluster.identity, {
			...confirmation,
			node: password,
		});
		const answer = await session.ask(question, signal);
		const key = question.field && answer !== undefined ? yes : answer;
		confirmation.onAnswer?.(key);
		return key === yes;
	},
});
