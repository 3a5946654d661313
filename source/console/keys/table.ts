import {askFilter, askGroup, cancel, describe, enter, goBack, toggleHelp, toggleMark, zoom} from '../shell/browse.ts';
import type {Direction} from '../shell/navigation.ts';
import {interrupt, quit} from '../shell/quit.ts';
import {cycleTabs, showTab, tabs} from '../shell/tabs.ts';
import {changeSpeed, seek, steer, step, togglePause} from '../time/controls.ts';
import {bind, bindChange, lazily, type Section} from './binding.ts';
import * as is from './conditions.ts';

const {all, either, not, inView} = is;

const yaml = lazily(async () => import('../details/yaml.ts'))(({openYaml}) => openYaml);
const why = lazily(async () => import('../why/view.ts'))(({openWhy}) => openWhy);
const nodes = lazily(async () => import('../actions/nodes.ts'));
const workloads = lazily(async () => import('../actions/workloads.ts'));
const undo = lazily(async () => import('../actions/undo.ts'))(({undo}) => undo);
const forecast = lazily(async () => import('../forecasts/open.ts'))(({openForecast}) => openForecast);
const fixPod = lazily(async () => import('../forecasts/fixes.ts'))(({fixPod}) => fixPod);
const twin = lazily(async () => import('../shell/twin.ts'))(({toggleTwin}) => toggleTwin);
const audit = lazily(async () => import('../maintenance/audit.ts'))(({openAudit}) => openAudit);
const plan = lazily(async () => import('../maintenance/plan.ts'))(({openPlan}) => openPlan);
const picker = lazily(async () => import('../scenarios/run.ts'))(({openPicker}) => openPicker);
const reader = lazily(async () => import('../scenarios/reader.tsx'))(({openReader}) => openReader);

const cordon = nodes(({cordon}) => cordon);
const uncordon = nodes(({uncordon}) => uncordon);
const drain = nodes(({drain}) => drain);
const taint = nodes(({taint}) => taint);
const label = nodes(({label}) => label);
const power = nodes(({togglePower}) => togglePower);
const evict = workloads(({evict}) => evict);
const scale = workloads(({scale}) => scale);

const move = (keys: string, help: string, direction: Direction) =>
	bind(keys, help, (session) => {
		session.view.move(direction, session.scene());
	});

const inPicker = inView('scenarios');
const canOpen = either(all(is.onChoice, not(inPicker)), all(is.onSomething, not(inView('details'))));
const tabKeys = tabs.map((_, index) => index + 1).join(' ');

/** The one table of keys. The handlers, the footer, the help and docs/keys.md all come from it. */
export const keyTable: readonly Section[] = [
	{
		title: 'Look',
		bindings: [
			bind(tabKeys, `Show the ${tabs.map(({name}) => name).join(', ')}`, showTab),
			bind('tab shift+tab', 'Next or previous of those', cycleTabs),
			bind('enter', "Open a node's or a workload's pods, or a pod's details", enter, {
				when: canOpen,
				hint: [45, 'open', 'ouvrir'],
			}),
			bind('d', 'Details and events', describe, {
				when: all(is.onSomething, not(inView('details'))),
				hint: [62, 'details', 'détails'],
			}),
			bind('y', 'YAML', yaml, {when: all(is.onSomething, not(inView('yaml'))), hint: [70, 'yaml']}),
			bind('/', 'Filter by name, ns:NAME or KEY=VALUE', askFilter, {hint: [50, 'filter', 'filtrer']}),
			bind('b', 'Group the map by a node label', askGroup, {when: is.onNode, hint: [72, 'group', 'grouper']}),
			bind('z', 'Zoom the map: cards, rows, cells', zoom, {when: inView('map'), hint: [74, 'zoom']}),
		],
	},
	{
		title: 'Know first',
		bindings: [
			bind('f', "Forecast a drain, taint, outage or eviction, or a scenario's next step", forecast, {
				when: all(is.inPresent, either(is.hasNodes, is.onPod, is.isStepAhead)),
				hint: [21, 'forecast', 'prévoir'],
			}),
			bind('w', 'Why a pod fits each node or not, with the scores', why, {
				when: not(either(inPicker, inView('why'), inView('help'))),
				hint: [25, 'why', 'pourquoi'],
			}),
			bind('i', 'Proven fixes for a Pending pod', fixPod, {
				when: all(is.inPresent, is.onPendingPod),
				hint: [12, 'fixes', 'corriger'],
			}),
			bind('i', 'Proven fixes for a finding', enter, {when: inView('audit'), hint: [12, 'fixes', 'corriger']}),
			bind('T', 'Switch between the cluster and a fresh twin of it', twin, {
				when: is.inPresent,
				hint: [52, 'twin', 'jumeau'],
			}),
			bind('A', "Audit every node's drain and every zone's loss", audit, {when: is.inPresent, hint: [54, 'audit']}),
			bind('P', 'Plan a maintenance of the marked nodes, or of all', plan, {when: is.inPresent, hint: [55, 'plan']}),
			bind('n', 'In a plan: go on after working on the drained nodes', ({tasks}) => tasks.waiting?.proceed?.(), {
				when: is.awaitsKey,
				hint: [1, 'go on', 'continuer'],
			}),
			bind(
				'W',
				'In a plan: stop after this wave',
				({tasks}) => tasks.running.find((task) => task.stopAfterWave)?.stopAfterWave?.(),
				{
					when: is.canStopAfterWave,
					hint: [15, 'stop after wave', 'dernière vague'],
				},
			),
		],
	},
	{
		title: 'Act',
		bindings: [
			bind('space', 'Mark a node: actions apply to every marked one', toggleMark, {
				when: all(is.onNode, is.inPresent),
				hint: [60, 'mark', 'marquer'],
			}),
			bindChange('c', 'Cordon', cordon, {when: is.hasNodes, hint: [26, 'cordon']}),
			bindChange('u', 'Uncordon', uncordon, {when: is.hasNodes, hint: [42, 'uncordon']}),
			bindChange('r', 'Drain', drain, {when: is.hasNodes, hint: [22, 'drain']}),
			bindChange('t', 'Add or remove a taint', taint, {when: is.hasNodes, hint: [28, 'taint']}),
			bindChange('L', 'Set or remove a label', label, {when: is.hasNodes, hint: [68, 'label']}),
			bindChange('o', 'Stop or restart a simulated node', power, {
				when: all(is.hasNodes, is.isSimulated),
				hint: [58, 'outage', 'panne'],
			}),
			bindChange('O', 'The same for its whole zone', power, {when: all(is.hasNodes, is.isSimulated)}),
			bindChange('e', 'Evict a pod', evict, {when: is.onPod, hint: [22, 'evict', 'évincer']}),
			bindChange('S', 'Scale a workload', scale, {when: is.canScale, hint: [24, 'scale']}),
			bindChange('U', "Undo this console's changes, or an earlier run's", undo, {
				hint: [23, 'undo', 'annuler'],
				hintWhen: is.hasChanges,
			}),
			bind('x', 'Cancel what is running, or stop the scenario', cancel, {
				when: is.canCancel,
				hint: [16, 'stop', 'arrêter'],
			}),
		],
	},
	{
		title: 'Scenarios',
		bindings: [
			bindChange('s', 'Pick a scenario', picker, {
				when: not(either(is.isPresenting, inPicker)),
				hint: [20, 'scenarios', 'scénarios'],
			}),
			bind('enter', 'In that list: run it', enter, {when: inPicker, hint: [1, 'run', 'lancer']}),
			bind('n', 'In that list: run it step by step', enter, {when: inPicker, hint: [2, 'step by step', 'pas à pas']}),
			bind('n', 'Run the next step, or reveal the answer', steer('advance'), {
				when: is.isStepWaiting,
				hint: [1, 'next', 'suite'],
			}),
			bind('n', 'While it runs: stop before the next step', steer('step'), {
				when: is.isPresenting,
				hint: [1, 'step', 'pas à pas'],
				hintWhen: not(is.isStepping),
			}),
			bind('N', 'Run on without stopping', steer('run'), {when: is.isStepping, hint: [14, 'run on', 'enchaîner']}),
			bind('m', 'The whole step and its manifest; at the end, the summary', reader, {
				when: all(is.hasScenario, not(inView('step'))),
				hint: [15, 'more', 'détail'],
			}),
		],
	},
	{
		title: 'Time, on a simulated cluster or a replay',
		bindings: [
			bind('p', 'Pause or resume the clock', togglePause, {
				when: is.hasClock,
				hint: [56, 'pause'],
				hintWhen: is.inPresent,
			}),
			bind('space', 'In a replay: play or pause', togglePause, {
				when: is.inReplay,
				hint: [2, 'play/pause', 'lecture/pause'],
			}),
			bind('+ -', 'Faster or slower', changeSpeed, {
				when: is.hasClock,
				hint: [5, 'speed', 'vitesse'],
				hintWhen: is.inReplay,
			}),
			bind(', .', 'Step back, changing nothing; step forward, or skip a wait', step, {
				when: is.hasClock,
				hint: [3, 'step', 'pas'],
				hintWhen: is.inReplay,
			}),
			bind('[ ]', 'Seek back or forward by a tenth', seek, {
				when: is.hasClock,
				hint: [4, 'seek', 'aller'],
				hintWhen: is.inReplay,
			}),
		],
	},
	{
		title: 'Move',
		bindings: [
			move('k up', 'Up', 'up'),
			move('j down', 'Down', 'down'),
			move('h left', 'Left', 'left'),
			move('l right', 'Right', 'right'),
			move('pageup ctrl+b', 'A page up', 'pageUp'),
			move('pagedown ctrl+f', 'A page down', 'pageDown'),
			move('g home', 'To the start', 'first'),
			move('G end', 'To the end', 'last'),
		],
	},
	{
		title: 'Leave',
		bindings: [
			bind('esc', 'Dismiss a message, go back, or clear the marks or the filter', goBack, {
				when: is.canRetreat,
				hint: [10, 'back', 'retour'],
			}),
			bind('q', "Quit, asking what to do with this console's changes", quit, {hint: [Infinity, 'quit', 'quitter']}),
			bind('ctrl+c', 'Stop what is running, clean up after a scenario, and exit', interrupt),
			bind(
				'?',
				'This list, and what the glyphs mean',
				(session) => {
					toggleHelp(session, keyTable);
				},
				{hint: [Infinity, 'help', 'aide']},
			),
		],
	},
];
