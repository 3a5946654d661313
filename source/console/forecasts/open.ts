import {drainOf} from '../../audit/audit.ts';
import {forecastWithDeleted} from '../../forecast/deleted.ts';
import type {Action} from '../../operations/action.ts';
import {describeAction} from '../../operations/describe.ts';
import {words} from '../../words/console/forecasts.ts';
import {common} from '../../words/report/common.ts';
import {words as reportWords} from '../../words/report/forecast.ts';
import {say} from '../../words/say.ts';
import {actOnNodes, askTaint, chosenGroups, chosenNodes, drainVariants} from '../actions/by-hand.ts';
import type {Choice} from '../shell/dialog.ts';
import type {Session} from '../shell/session.ts';
import {forecastOverlay, forecastParts} from './draw.ts';
import {chosenDisruption, fixFinder, isFixable, offerFixes} from './fixes.ts';

type Option = Choice & {readonly run: () => Promise<void>};

/** The other things that could happen to the same nodes. */
function alternatives(session: Session, action: Action): Option[] {
	const nodes = chosenNodes(session);
	const instead = (key: string, label: string, other: () => Action | Promise<Action | undefined>): Option => ({
		key,
		label,
		async run() {
			const chosen = await other();
			await (chosen && openWhatIf(session, chosen));
		},
	});
	return [
		...drainVariants(session, action).map((variant) => instead(variant.key, variant.label, () => variant.action)),
		...(action.type === 'drain' ? [] : [instead('r', 'drain', () => drainOf(nodes, session.settings.drain))]),
		instead('t', 'taint', async () => askTaint(session, nodes)),
		instead('o', words.outage, () => ({type: 'outage', nodes})),
		instead('O', words.zoneOutage, () => ({type: 'outage', nodes: chosenGroups(session)})),
	];
}

async function show(session: Session, actions: readonly Action[], options: readonly Option[]): Promise<void> {
	const {cluster} = session;
	const expected = await session.tasks.start(words.forecasting, async ({signal}) =>
		forecastWithDeleted(cluster, actions, signal),
	);
	if (!expected) {
		return;
	}

	const fixes = {
		key: 'i',
		label: words.fixes,
		run: async () => offerFixes(session, fixFinder(cluster, actions, expected)),
	};
	const choices = isFixable(expected) ? [fixes, ...options] : options;
	const described = actions.map((action) => say(describeAction(action))).join(reportWords.semicolon);
	const title = reportWords.labelled(words.forecast, described);
	const lines = forecastParts(expected, cluster.state);
	const overlay = forecastOverlay(expected, actions);
	const answer = await session.ask({title, lines, overlay, choices, escape: common.close});
	await choices.find(({key}) => key === answer)?.run();
}

async function openWhatIf(session: Session, action: Action): Promise<void> {
	const {mode, isReadonly} = session.cluster.identity;
	const isPossible = !isReadonly && (action.type !== 'outage' || mode === 'simulated');
	const go = {key: 'enter', label: words.doIt, run: async () => actOnNodes(session, action)};
	const others = 'nodes' in action ? alternatives(session, action) : [];
	await show(session, [action], isPossible ? [go, ...others] : others);
}

/** Of evicting the pod under the cursor, of the scenario's next step, or of draining the chosen nodes. */
export async function openForecast(session: Session): Promise<void> {
	const ahead = session.target.pod ? [] : (session.presentation?.actionsAhead ?? []);
	await (ahead.length > 0 ? show(session, ahead, []) : openWhatIf(session, chosenDisruption(session)));
}
