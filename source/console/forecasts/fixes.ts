import type {Pod} from '../../api/records.ts';
import {drainOf} from '../../audit/audit.ts';
import {hasRemedy} from '../../audit/fixes/candidates.ts';
import {fixesForForecast, fixesForPod} from '../../audit/fixes/index.ts';
import {message} from '../../base/message.ts';
import type {Cluster} from '../../cluster/cluster.ts';
import {forecast} from '../../forecast/forecast.ts';
import {baseFor} from '../../forecast/rehearse.ts';
import type {Fix, Forecast, Offer} from '../../forecast/types.ts';
import {Guard} from '../../guard/guard.ts';
import type {Action} from '../../operations/action.ts';
import {describeAction} from '../../operations/describe.ts';
import {caveatsOf} from '../../report/forecast.ts';
import {words} from '../../words/console/forecasts.ts';
import {common} from '../../words/report/common.ts';
import {words as reportWords} from '../../words/report/forecast.ts';
import {say} from '../../words/say.ts';
import {chosenNodes} from '../actions/by-hand.ts';
import {pendingPods} from '../looks/pending.ts';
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

type FixFinder = (signal: AbortSignal) => Promise<readonly Fix[]>;

export const isFixable = ({risks}: Forecast): boolean =>
	risks.some(({verdict, cause}) => verdict !== 'unknown' || hasRemedy(cause));

export const fixFinder =
	(cluster: Cluster, actions: readonly Action[], expected: Forecast): FixFinder =>
	async (signal) =>
		fixesForForecast(await baseFor(cluster, actions, signal), actions, expected, {signal});

/** Evicting the pod under the cursor, or else draining the chosen nodes. */
export const chosenDisruption = (session: Session): Action =>
	session.target.pod
		? {type: 'evict', pod: session.target.pod.key}
		: drainOf(chosenNodes(session), session.settings.drain);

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
export async function offerFixes(session: Session, find: FixFinder, subject?: string) {
	const found = await session.tasks.start(say(message('proving-fixes')), async ({signal}) => find(signal));
	const fixes = found?.slice(0, 9);
	if (fixes?.length === 0) {
		session.tell(subject ? words.noFixFor(subject) : words.noFix);
	} else if (fixes) {
		const triable = session.tasks.changing ? [] : fixes;
		const answer = await session.ask({
			title: subject ? reportWords.labelled(words.provenFixes, subject) : words.provenFixes,
			lines: fixLines(fixes),
			pinned: [faint(triable.length > 0 ? words.twinOnly : words.noTwinNow)],
			choices: triable.map((_, index) => ({
				key: String(index + 1),
				label: index === fixes.length - 1 ? words.tryOnTwin : words.or,
			})),
			escape: common.close,
		});
		const fix = fixes[Number(answer) - 1];
		await (fix && tryOnTwin(session, fix));
	}
}

/** For a Pending pod; else for what evicting the pod, or draining the nodes, would do; else for the first pod that waits. */
export async function fixPod(session: Session): Promise<void> {
	const {cluster, target} = session;
	const placing = async (pod: Pod) =>
		offerFixes(session, async (signal) => fixesForPod(cluster, pod, {signal}), words.pendingPod(pod.key));
	if (target.pod && target.pod.node === undefined) {
		await placing(target.pod);
		return;
	}

	const action = chosenDisruption(session);
	const subject = say(describeAction(action));
	const expected = await session.tasks.start(words.forecasting, async ({signal}) =>
		forecast(cluster, [action], {signal}),
	);
	const [waiting] = target.pod ? [] : pendingPods(session.scene());
	if (expected && isFixable(expected)) {
		await offerFixes(session, fixFinder(cluster, [action], expected), subject);
	} else if (expected && waiting) {
		await placing(waiting);
	} else if (expected) {
		session.tell(words.nothingToFix(subject, common.verdicts[expected.verdict]));
	}
}
