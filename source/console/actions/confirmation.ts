import {RefusalError} from '../../base/errors.ts';
import type {Sayable} from '../../base/message.ts';
import type {Identity} from '../../cluster/cluster.ts';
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
	/** Other ways to do it. To the guard, choosing one is a no. */
	readonly choices?: readonly Choice[];
	readonly onAnswer?: (key: string | undefined) => void;
};

export const yes = 'y';

/** Every confirmation starts by naming the cluster, and that line never scrolls away. */
export function confirmationQuestion(identity: Identity, confirmation: Confirmation, password?: string): Question {
	const {title, pinned = [], overlay, hazards = [], choices = []} = confirmation;
	const isLive = identity.mode === 'live';
	const origin = faint(` (${say(identity.origin)})`);
	const [on, context] = words.onLive;
	const live = line(on, bold(bad(common.modes.live)), context, bold(identity.name), origin);
	const lead = isLive ? live : faint(words.onSimulated(identity.name));
	const frame = {title, overlay, colour: isLive ? 'red' : 'cyan', lead, pinned} as const;
	const lines = [...hazards.map((hazard) => bad(`! ${say(hazard)}`)), ...confirmation.lines];
	if (password === undefined) {
		return {...frame, lines, choices: [{key: yes, label: words.yes}, ...choices, {key: 'n', label: common.no}]};
	}

	const check = (text: string) => {
		if (text !== password) {
			throw new RefusalError(words.mistyped(password), isLive ? words.tryTwin : undefined);
		}
	};

	return {...frame, lines, choices: [{key: 'enter', label: words.doIt}], field: {prompt: words.type(password), check}};
}

/** How the guard asks in the console. */
export const consoleQuestion = (session: Session, confirmation: Confirmation, signal: AbortSignal): GuardQuestion => ({
	async ask(password) {
		const question = confirmationQuestion(confirmation.identity ?? session.cluster.identity, confirmation, password);
		const answer = await session.ask(question, signal);
		const key = question.field && answer !== undefined ? yes : answer;
		confirmation.onAnswer?.(key);
		return key === yes;
	},
});
