import {words} from '../../words/console/shell.ts';
import {nodeListing} from '../tables/nodes.ts';
import {podListing} from '../tables/pods.ts';
import {ListView} from '../tables/view.tsx';
import {budgetListing, workloadListing} from '../tables/workloads.ts';
import {apart, joined, line, lineWidth, styled, type Line} from '../text/line.ts';
import {faint, heading, warn} from '../text/theme.ts';
import {playerLine} from '../time/controls.ts';
import {timelineListing} from '../timeline/listing.ts';
import type {Session} from './session.ts';
import type {View} from './navigation.ts';

/** Each is on the key of its number. */
export const tabs: ReadonlyArray<{readonly name: keyof typeof words.tabs; readonly open: (session: Session) => View}> =
	[
		{name: 'map', open: (session) => session.map},
		{name: 'nodes', open: () => new ListView(nodeListing)},
		{name: 'pods', open: () => new ListView(podListing)},
		{name: 'workloads', open: () => new ListView(workloadListing)},
		{name: 'budgets', open: () => new ListView(budgetListing)},
		{name: 'timeline', open: () => new ListView(timelineListing, true)},
	];

const currentTab = (session: Session): number => tabs.findIndex(({name}) => name === session.views[0]?.name);

export function showTab(session: Session, key: string): void {
	const tab = tabs.at((Number(key) - 1) % tabs.length);
	if (tab) {
		session.show(tab.open(session));
	}
}

export function cycleTabs(session: Session, key: string): void {
	showTab(session, String(currentTab(session) + (key === 'tab' ? 2 : 0)));
}

/** The tabs, and at the right whatever narrows or holds the view. */
export function tabsLine(session: Session, clock: () => number, width: number): Line {
	const {filter, marked} = session;
	const state = joined([
		!filter.isEmpty && line(faint('/'), warn(filter.text)),
		marked.size > 0 && warn(words.marked(marked.size)),
		playerLine(session.stage, clock),
	]);
	const draw = (isBrief: boolean) =>
		tabs.flatMap(({name}, index) =>
			index === currentTab(session)
				? styled(` ${index + 1} ${words.tabs[name]} `, {colour: 'cyan', isBold: true, isInverse: true})
				: line(' ', heading(String(index + 1)), !isBrief && faint(` ${words.tabs[name]} `)),
		);
	return apart(draw(lineWidth(draw(false)) + lineWidth(state) + 2 > width), line(state, ' '), width);
}
