import {fixesForPod} from '../../audit/fixes/index.ts';
import {message} from '../../base/message.ts';
import type {Fix, Offer} from '../../forecast/types.ts';
import {Guard} from '../../guard/guard.ts';
import {caveatsOf} from '../../report/forecast.ts';
import {words} from '../../words/console/forecasts.ts';
import {common} from '../../words/report/common.ts';
import {say} from '../../words/say.ts';
import type {Session} from '../shell/session.ts';
import {openTwin} from '../shell/twin.ts';
import {line, type Part} from '../text/line.ts';
import {bold, command, faint, heading} from '../text/theme.ts';

export const fixLines = (fixes: readonly Offer[]): Part[] =>
	fixes.flatMap((fix, index) => [
		line(heading(`${index + 1} `), bold(say(fix.title))),
		...fix.commands.map((text) => line('  ', command(text))),
		...caveatsOf(fix).map((text) => line('  ', faint(text))),
	]);

async function tryOnTwin(session: Session, {title, actions}: Fix): Promise<void> {
	await openTwin(session);
	const {tab} = session;
	tab.note('fix', title);
	for (const action of actions) {
		await new Guard({cluster: tab.cluster, run: tab.run, isRehearsal: true}).act(action);
	}

	session.tell(words.tried(say(title)));
}

/** Lists the fixes that a forecast has proven. A number tries one on a twin; none is ever applied to the cluster. */
export async function offerFixes(session: Session, find: (signal: AbortSignal) => Promise<readonly Fix[]>) {
	const found = await session.tasks.start(say(message('proving-fixes')), async ({signal}) => find(signal));
	const fixes = found?.slice(0, 9);
	if (fixes?.length === 0) {
		session.tell(words.noFix);
	} else if (fixes) {
		const answer = await session.ask({
			title: words.provenFixes,
			lines: fixLines(fixes),
			pinned: [faint(words.twinOnly)],
			choices: fixes.map((_, index) => ({
				key: String(index + 1),
				label: index === fixes.length - 1 ? words.tryOnTwin : words.or,
			})),
			escape: common.close,
		});
		const fix = fixes[Number(answer) - 1];
		await (fix && tryOnTwin(session, fix));
	}
}

export async function fixPod(session: Session): Promise<void> {
	const {pod} = session.target;
	await (pod && offerFixes(session, async (signal) => fixesForPod(session.cluster, pod, {signal})));
}
