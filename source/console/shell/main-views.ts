import {words as keys} from '../../words/console/keys.ts';
import {words} from '../../words/console/shell.ts';
import {nodeListing} from '../tables/nodes.ts';
import {podListing} from '../tables/pods.ts';
import {ListView} from '../tables/view.tsx';
import {budgetListing, workloadListing} from '../tables/workloads.ts';
import {apart, joined, line, lineWidth, type Line} from '../text/line.ts';
import {badge, faint, heading, warn} from '../text/theme.ts';
import {playerLine} from '../time/controls.ts';
import {timelineListing} from '../timeline/view.ts';
import type {View} from './scene.ts';
import type {Session} from './session.ts';

type MainView = {readonly name: keyof typeof words.views; readonly open: (session: Session) => View};

/** What k9s and kubectl call them. */
const aliases: Partial<Record<MainView['name'], string>> = {
	nodes: 'node no',
	pods: 'pod po',
	workloads:
		'workload wk deployments deployment deploy dp statefulsets statefulset sts daemonsets daemonset ds replicasets rs jobs job',
	budgets: 'budget pdb pdbs poddisruptionbudgets poddisruptionbudget',
	timeline: 'events event ev',
};

/** Each is on the key of its number. */
export const mainViews: readonly MainView[] = [
	{name: 'map', open: (session) => session.map},
	{name: 'nodes', open: () => new ListView(nodeListing)},
	{name: 'pods', open: () => new ListView(podListing)},
	{name: 'workloads', open: () => new ListView(workloadListing)},
	{name: 'budgets', open: () => new ListView(budgetListing)},
	{name: 'timeline', open: () => new ListView(timelineListing, true)},
];

export const viewCommands = mainViews.map(({name}) => ({
	names: [name, ...(aliases[name]?.split(' ') ?? [])],
	help: keys.show(words.views[name]),
}));

const currentIndex = (session: Session): number => mainViews.findIndex(({name}) => name === session.views[0]?.name);

export function showMainView(session: Session, key: string): void {
	const view = mainViews.at((Number(key) - 1) % mainViews.length);
	if (view) {
		session.show(view.open(session));
	}
}

export function cycleMainViews(session: Session, key: string): void {
	showMainView(session, String(currentIndex(session) + (key === 'tab' ? 2 : 0)));
}

/** The main views, and at the right whatever narrows or holds the view. */
export function viewBar(session: Session, clock: () => number, width: number): Line {
	const {filter, marked} = session;
	const state = joined([
		!filter.isEmpty && line(faint('/'), warn(filter.text)),
		marked.size > 0 && warn(words.marked(marked.size)),
		playerLine(session.tab, clock),
	]);
	const draw = (isBrief: boolean) =>
		mainViews.flatMap(({name}, index) =>
			index === currentIndex(session)
				? badge(`${index + 1} ${words.views[name]}`, 'cyan')
				: line(' ', heading(String(index + 1)), !isBrief && faint(` ${words.views[name]} `)),
		);
	return apart(draw(lineWidth(draw(false)) + lineWidth(state) + 2 > width), line(state, ' '), width);
}
