import {askFilter, askGroup, describe, enter, retreat, toggleMark} from '../browse.ts';
import {DocumentView} from '../details/view.tsx';
import {helpLines} from '../help.ts';
import type {Direction} from '../navigation.ts';
import type {Session} from '../session.ts';
import {currentTab, showTab, tabs} from '../tabs.ts';
import {changeSpeed, seek, stepBack, stepForward, togglePause} from '../time/controls.ts';
import {hint, type Binding, type Section} from './binding.ts';

// Each feature's code is loaded by its first key.
const details = async () => import('../details/open.tsx');
const why = async () => import('../why.ts');

const onNode = ({target, marked}: Session) => marked.size > 0 || target.node !== undefined;
const onSomething = ({target}: Session) => (target.node ?? target.pod ?? target.workload) !== undefined;
const onMap = ({view, map}: Session) => view === map;
const hasClock = ({stage}: Session) => stage.player !== undefined;
const inReplay = ({stage}: Session) => stage.replay !== undefined;

const move = (direction: Direction, help: string, ...keys: string[]): Binding => ({
	keys,
	help,
	run: session => session.view.move(direction, session.scene()),
});

function toggleHelp(session: Session): void {
	if (session.view.name === 'help') {
		session.views.pop();
		return;
	}

	const {isReadonly} = session.cluster.identity;
	const sections = keyTable.map(({title, bindings}) => ({title, bindings: bindings.filter(({isChange}) => !(isChange && isReadonly))}));
	session.open(new DocumentView({name: 'help', title: 'Keys', parts: (_, width) => helpLines(sections, width)}));
}

/** The one table of keys. The handlers, the footer, the help and docs/keys.md all come from it. */
export const keyTable: readonly Section[] = [
	{
		title: 'Look',
		bindings: [
			{keys: tabs.map((_, index) => String(index + 1)), help: `Show the ${tabs.map(({name}) => name).join(', ')}`, run: (session, key) => showTab(session, Number(key) - 1)},
			{keys: ['tab', 'shift+tab'], help: 'Next or previous of those', run: (session, key) => showTab(session, currentTab(session) + (key === 'tab' ? 1 : -1))},
			{keys: ['enter'], help: "Open: a node's or workload's pods, a pod's details", hint: hint(60, 'open', 'ouvrir'), when: session => session.view.choose !== undefined || onSomething(session), run: enter},
			{keys: ['d'], help: 'Details and events', hint: hint(62, 'details', 'détails'), when: session => onSomething(session) && session.view.name !== 'details', run: describe},
			{keys: ['y'], help: 'YAML', hint: hint(70, 'yaml'), when: session => onSomething(session) && session.view.name !== 'yaml', run: async session => (await details()).openYaml(session, session.target)},
			{keys: ['w'], help: 'Why a pod fits each node or not, with the scores', hint: hint(36, 'why', 'pourquoi'), run: async session => (await why()).openWhy(session)},
			{keys: ['/'], help: 'Filter by name, `ns:NAME` or `KEY=VALUE`', hint: hint(50, 'filter', 'filtrer'), run: askFilter},
			{keys: ['b'], help: 'Group the map by a node label', hint: hint(72, 'group', 'grouper'), run: askGroup},
			{keys: ['z'], help: 'Zoom the map: cards, rows, cells', hint: hint(74, 'zoom'), when: onMap, run: ({map}) => map.zoom()},
			{keys: ['space'], help: 'Mark a node; actions then apply to every marked one', hint: hint(64, 'mark', 'marquer'), when: session => onNode(session) && !inReplay(session), run: toggleMark},
		],
	},
	{
		title: 'Time, on a simulated cluster or a replay',
		bindings: [
			{keys: ['p', 'space'], help: 'Pause or play', hint: hint(2, 'play/pause', 'lecture/pause'), when: inReplay, run: togglePause},
			{keys: ['+', '-', '='], help: 'Faster or slower', when: hasClock, run: (session, key) => changeSpeed(session, key === '-' ? 0.5 : 2)},
			{keys: [','], help: 'Step back, changing nothing', when: hasClock, run: stepBack},
			{keys: ['.'], help: 'Step forward, or skip a wait', when: hasClock, run: stepForward},
			{keys: ['[', ']'], help: 'Seek back or forward by a tenth', when: hasClock, run: (session, key) => seek(session, key === '[' ? -1 : 1)},
		],
	},
	{
		title: 'Move',
		bindings: [
			move('up', 'Up', 'k', 'up'),
			move('down', 'Down', 'j', 'down'),
			move('left', 'Left', 'h', 'left'),
			move('right', 'Right', 'l', 'right'),
			move('pageUp', 'A page up', 'pageup', 'ctrl+b'),
			move('pageDown', 'A page down', 'pagedown', 'ctrl+f'),
			move('first', 'To the start', 'g', 'home'),
			move('last', 'To the end', 'G', 'end'),
		],
	},
	{
		title: 'Leave',
		bindings: [
			{keys: ['esc'], help: 'Dismiss a message, go back, or clear the marks or the filter', hint: hint(10, 'back', 'retour'), when: session => retreat(session) !== undefined, run: session => retreat(session)?.()},
			{keys: ['ctrl+c'], help: 'Stop what is running, clean up after a scenario, and exit', run: session => session.leave('interrupt')},
			{keys: ['q'], help: 'Quit', hint: hint(66, 'quit', 'quitter'), run: session => session.leave('quit')},
			{keys: ['?'], help: 'This list, and what the glyphs mean', hint: hint(Infinity, 'help', 'aide'), run: toggleHelp},
		],
	},
];
