import {words} from '../../words/console/shell.ts';
import type {Dialog} from '../shell/dialog.ts';
import type {Session} from '../shell/session.ts';
import {joined, line, lineWidth, type Line} from '../text/line.ts';
import {keyHint} from '../text/theme.ts';
import {applies, isWithheld, runBinding} from './binding.ts';
import type {Keystroke} from './keystroke.ts';
import {keyTable} from './table.ts';

const bindings = keyTable.flatMap((section) => section.bindings);

async function perform(session: Session, name: string): Promise<void> {
	const candidates = bindings.filter(({keys}) => keys.includes(name));
	const binding = candidates.find((binding) => applies(binding, session));
	if (binding) {
		await runBinding(binding, session, name);
	} else if (candidates.some((binding) => isWithheld(binding, session))) {
		session.tell(session.tab.isLookingBack ? words.pastIsFixed : words.isReadonly);
	}
}

const passes = ({name}: Keystroke, {question}: Dialog) =>
	bindings.some(
		({keys, overDialog}) => keys.includes(name) && overDialog && (overDialog === 'always' || !question.field),
	);

export async function press(session: Session, stroke: Keystroke): Promise<void> {
	session.notices = session.notices.filter(({type}) => type !== 'news');
	try {
		if (session.typedAhead && stroke.name !== 'ctrl+c') {
			session.typedAhead.push(stroke);
		} else if (session.dialog && !passes(stroke, session.dialog)) {
			session.dialog.press(stroke);
		} else if (!session.isLeaving || stroke.name === 'ctrl+c') {
			await perform(session, stroke.name);
		}
	} catch (error) {
		session.fail(error);
	}
}

/** The most useful keys that apply now. Those of infinite rank are never left out. */
export function footerLine(session: Session, width: number): Line {
	const hints = bindings
		.flatMap((binding) => {
			const {keys, hint, rank = 0, hintWhen} = binding;
			return hint && applies(binding, session) && (hintWhen?.(session) ?? true)
				? {rank, text: keyHint(keys.join(' '), hint)}
				: [];
		})
		.toSorted((a, b) => a.rank - b.rank);
	const always = hints.filter(({rank}) => rank === Infinity);
	const shown = hints.filter(({rank}) => rank < Infinity);
	const draw = () => line(' ', joined([...shown, ...always].map(({text}) => text)));
	while (shown.length > 0 && lineWidth(draw()) > width) {
		shown.pop();
	}

	return draw();
}
