import type {Session} from '../session.ts';
import {joined, line, lineWidth, type Line} from '../text/line.ts';
import {keyHint} from '../text/theme.ts';
import type {Binding} from './binding.ts';
import type {Keystroke} from './keystroke.ts';
import {keyTable} from './table.ts';

const bindings = keyTable.flatMap(section => section.bindings);

export const isWithheld = ({isChange = false}: Binding, {stage}: Session): boolean =>
	isChange && stage.shown.identity.isReadonly;

const applies = (binding: Binding, session: Session) => !isWithheld(binding, session) && (binding.when?.(session) ?? true);

async function perform(session: Session, name: string): Promise<void> {
	const candidates = bindings.filter(({keys}) => keys.includes(name));
	const binding = candidates.find(binding => applies(binding, session));
	if (binding) {
		const result = binding.run(session, name);
		if (result instanceof Promise) {
			await result;
			session.frames.soon();
		}
	} else if (candidates.some(binding => isWithheld(binding, session))) {
		session.tell(session.stage.isLookingBack ? 'The past cannot be changed. Esc returns to the present.' : 'This console is read-only. T opens a twin to try things on.');
	}
}

export async function press(session: Session, stroke: Keystroke): Promise<void> {
	session.notices = session.notices.filter(({type}) => type !== 'news');
	try {
		if (session.dialog && stroke.name !== 'ctrl+c') {
			session.dialog.press(stroke);
		} else if (!session.isLeaving || stroke.name === 'ctrl+c') {
			await perform(session, stroke.name);
		}
	} catch (error) {
		session.fail(error);
	}
}

/** The most useful keys that apply now. Help comes last, and is never left out. */
export function footerLine(session: Session, width: number): Line {
	const language = session.settings.language === 'fr' ? 'fr' : 'en';
	const hints = bindings
		.flatMap(binding => (binding.hint && applies(binding, session) ? {...binding.hint, key: binding.keys[0] ?? ''} : []))
		.filter(({key}, index, all) => all.findIndex(other => other.key === key) === index)
		.sort((a, b) => a.rank - b.rank)
		.map(hint => keyHint(hint.key, hint[language]));
	const help = hints.pop();
	while (hints.length > 0 && lineWidth(joined([...hints, help])) > width - 1) {
		hints.pop();
	}

	return line(' ', joined([...hints, help]));
}
