import process from 'node:process';
import {clamp} from 'es-toolkit';
import {Box, Text, useInput, usePaste, useWindowSize} from 'ink';
import {useSyncExternalStore} from 'react';
import {words} from '../../words/console/shell.ts';
import {Band, inside, type PanelProperties} from '../components/panel.tsx';
import {Rows} from '../components/rows.tsx';
import {footerLine, press} from '../keys/dispatch.ts';
import {keystrokesOf} from '../keys/keystroke.ts';
import {pendingTray} from '../looks/pending.ts';
import {joined, type Line, type Size} from '../text/line.ts';
import {bold, faint, keyHint} from '../text/theme.ts';
import {timelineLines, timelineListing} from '../timeline/view.ts';
import {watchedPlanLines} from '../maintenance/watched.ts';
import {dialogFooter, dialogPanel} from './dialog.ts';
import {caveats, headerLine} from './header.ts';
import {viewBar} from './main-views.ts';
import {noticeLines, taskLines} from './notices.ts';
import type {Scene} from './scene.ts';
import type {Session} from './session.ts';

const smallest = {width: 40, height: 12};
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

/** Side by side: a dialog, or a scenario and the timeline. */
function dockOf(session: Session, scene: Scene, {width, height}: Size, screenHeight: number): PanelProperties[] {
	const {dialog, presentation, view} = session;
	if (dialog) {
		return [dialogPanel(dialog, {width, height: Math.min(height, Math.max(14, Math.round(height * 0.6)))})];
	}

	if (view.isTall === true || height < shortestView + 4) {
		return [];
	}

	if (presentation) {
		return presentation.panels(
			{width, height: height - shortestView},
			(size) => timelinePanel(scene, size),
			screenHeight,
		);
	}

	const advice = session.tab.shown.identity.isReadonly ? [] : firstSteps;
	const probes = session.tab.probeLog.size;
	// A lab keeps its steady height. A larger cluster needs the room until something happens.
	const isIdle = scene.timeline.entries.length + scene.timeline.readiness.size === 0 && scene.state.count('Node') > 9;
	const wanted = isIdle ? Math.max(4, probes + 3) : clamp(Math.round(height * 0.3), 4, 14) + probes;
	return [timelinePanel(scene, {width, height: Math.min(wanted, height - shortestView)}, advice)];
}

export function Screen({session, width, height}: {readonly session: Session} & Size) {
	const scene = {...session.scene(), probes: session.tab.probeLog};
	const {tab, dialog, view} = session;
	const {identity, link, state} = tab.shown;
	const changes = tab.journal.reduce((sum, run) => sum + run.changes.length, 0);
	const status = {
		identity,
		link,
		state,
		changes,
		isTwin: tab !== session.home && identity.name === session.home.cluster.identity.name,
	};
	const top = [
		headerLine(status, width),
		viewBar(session, scene.clock, width),
		...caveats(status),
		...watchedPlanLines(session, width),
	];
	const bottom = [
		...taskLines(session.tasks.running, width),
		...noticeLines(session.notices, {width, height: Math.floor(height / 5)}),
		...(dialog ? dialogFooter(dialog, width) : [footerLine(session, width)]),
	];
	const tray =
		(view.isTall ?? false) || dialog ? [] : pendingTray(scene, {width, height: clamp(Math.floor(height / 10), 1, 4)});
	const room = Math.max(0, height - top.length - tray.length - bottom.length);
	const dock = dockOf(session, scene, {width, height: room}, height);
	const viewHeight = room - (dock[0]?.height ?? 0);
	return (
		<Box flexDirection="column" width={width} height={height}>
			<Rows lines={top} width={width} />
			<Box flexDirection="column" flexShrink={0} height={viewHeight}>
				{viewHeight >= 3 && view.render(scene, {width, height: viewHeight})}
			</Box>
			<Rows lines={tray} width={width} />
			<Band panels={dock} />
			<Rows lines={bottom} width={width} />
		</Box>
	);
}

export function App({session}: {readonly session: Session}) {
	useSyncExternalStore(session.frames.subscribe, session.frames.current);
	const {columns, rows} = useWindowSize();
	useInput((input, key) => {
		for (const stroke of keystrokesOf(input, key)) {
			void press(session, stroke);
			session.frames.afterKey();
		}
	});
	// Pasted text goes into a field or nowhere: as keys, it could start an action and confirm it.
	usePaste((text) => {
		session.dialog?.press({name: 'paste', text: text.replaceAll(/\p{Cc}/gu, '')});
		session.frames.now();
	});

	if (columns < smallest.width || rows < smallest.height) {
		return <Text wrap="truncate">{words.tooSmall(`${smallest.width}×${smallest.height}`)}</Text>;
	}

	// Ink clears a Windows console at every frame that fills it.
	return <Screen session={session} width={columns} height={rows - Number(process.platform === 'win32')} />;
}
