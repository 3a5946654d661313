import {clamp} from 'es-toolkit';
import {words} from '../../words/console/shell.ts';
import {inside, type PanelProperties} from '../components/panel.tsx';
import {footerLine} from '../keys/dispatch.ts';
import {pendingTray} from '../looks/pending.ts';
import {joined, type Line, type Size} from '../text/line.ts';
import {bold, faint, keyHint} from '../text/theme.ts';
import {timelineLines} from '../timeline/lines.ts';
import {timelineListing} from '../timeline/listing.ts';
import {dialogFooter, dialogPanel} from './dialog-panel.ts';
import {caveats, headerLine} from './header.ts';
import {noticeLines, taskLines} from './notices.ts';
import type {Scene} from './scene.ts';
import type {Session} from './session.ts';
import {tabsLine} from './tabs.ts';

/** The screen from top to bottom, around the view. */
export type Screen = {
	readonly top: readonly Line[];
	readonly view: Size;
	readonly tray: readonly Line[];
	/** Side by side: a dialog, or a scenario and the timeline. */
	readonly dock: readonly PanelProperties[];
	readonly bottom: readonly Line[];
};

/** The least that still shows a row of cards. */
const shortestView = 8;

const {drill, forecast, audit} = words.firstSteps;
/** The empty timeline is the first thing a newcomer reads. */
const firstSteps = joined([keyHint('s', drill), keyHint('f', forecast), keyHint('A', audit)], '   ');

function timelinePanel(scene: Scene, size: Size, advice: Line = []): PanelProperties {
	const {title, empty} = timelineListing;
	const lines = timelineLines(scene, inside(size));
	return {title: bold(title), lines: lines.length > 0 ? lines : [faint(empty), advice], ...size};
}

function dockOf(session: Session, scene: Scene, {width, height}: Size): PanelProperties[] {
	const {dialog, presentation, view} = session;
	if (dialog) {
		return [dialogPanel(dialog, {width, height: Math.min(height, Math.max(14, Math.round(height * 0.6)))})];
	}

	if (view.isTall === true || height < shortestView + 4) {
		return [];
	}

	if (presentation) {
		return presentation.panels({width, height: height - shortestView}, (size) => timelinePanel(scene, size));
	}

	const advice = session.stage.shown.identity.isReadonly ? [] : firstSteps;
	return [timelinePanel(scene, {width, height: clamp(Math.round(height * 0.3), 4, 14)}, advice)];
}

export function layOutScreen(session: Session, scene: Scene, {width, height}: Size): Screen {
	const {stage: tab, dialog, view} = session;
	const {identity, link, state} = tab.shown;
	const changes = tab.journal.reduce((sum, run) => sum + run.changes.length, 0);
	const status = {identity, link, state, changes, isTwin: tab !== session.home};
	const top = [headerLine(status, width), tabsLine(session, scene.clock, width), ...caveats(status)];
	const bottom = [
		...taskLines(session.tasks.running, width),
		...noticeLines(session.notices, {width, height: Math.floor(height / 5)}),
		dialog ? dialogFooter(dialog) : footerLine(session, width),
	];
	const tray =
		(view.isTall ?? false) || dialog ? [] : pendingTray(scene, {width, height: clamp(Math.floor(height / 10), 1, 4)});
	const room = Math.max(0, height - top.length - tray.length - bottom.length);
	const dock = dockOf(session, scene, {width, height: room});
	return {top, view: {width, height: room - (dock[0]?.height ?? 0)}, tray, dock, bottom};
}
