import process from 'node:process';
import {Box, Text, useInput, usePaste, useWindowSize} from 'ink';
import {useSyncExternalStore} from 'react';
import {words} from '../../words/console/shell.ts';
import {press} from '../keys/dispatch.ts';
import {keystrokesOf} from '../keys/keystroke.ts';
import {layOutScreen} from '../shell/screen.ts';
import type {Session} from '../shell/session.ts';
import type {Size} from '../text/line.ts';
import {Panel} from './panel.tsx';
import {Rows} from './rows.tsx';

const smallest = {width: 40, height: 12};

function Layout({session, width, height}: {readonly session: Session} & Size) {
	const scene = session.scene();
	const {top, view, tray, dock, bottom} = layOutScreen(session, scene, {width, height});
	return (
		<Box flexDirection="column" width={width} height={height}>
			<Rows lines={top} width={width} />
			<Box flexDirection="column" flexShrink={0} height={view.height}>
				{view.height >= 3 && session.view.render(scene, view)}
			</Box>
			<Rows lines={tray} width={width} />
			<Box flexShrink={0}>
				{[...dock.entries()].map(([place, panel]) => (
					<Panel key={place} {...panel} />
				))}
			</Box>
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
			session.frames.now();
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
	return <Layout session={session} width={columns} height={rows - Number(process.platform === 'win32')} />;
}
