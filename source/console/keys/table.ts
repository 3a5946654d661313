import process from 'node:process';
import {words} from '../../words/console/keys.ts';
import {canDelete, canEdit} from '../actions/selected.ts';
import {toggleHelp} from '../help/view.ts';
import * as browse from '../shell/browse.ts';
import {cycleMainViews, mainViews, showMainView, viewCommands} from '../shell/main-views.ts';
import {openPalette} from '../shell/palette.ts';
import {interrupt, quit} from '../shell/quit.ts';
import type {Direction} from '../shell/scene.ts';
import {suspend} from '../shell/suspend.ts';
import {changeSpeed, seek, steer, step, togglePause} from '../time/controls.ts';
import {bind, bindChange, lazily, type Condition, type Handler, type Section} from './binding.ts';
import * as is from './conditions.ts';

const {all, either, not, inView} = is;

const yaml = lazily(async () => import('../details/yaml.ts'))('openYaml');
const why = lazily(async () => import('../why/view.ts'))('openWhy');
const action = lazily(async () => import('../actions/by-hand.ts'));
const edit = lazily(async () => import('../actions/edit.ts'))('edit');
const apply = lazily(async () => import('../actions/apply.ts'))('applyFile');
const form = lazily(async () => import('../actions/forms.ts'));
const object = lazily(async () => import('../actions/add-remove.ts'));
const undo = lazily(async () => import('../actions/undo.ts'))('undo');
const forecast = lazily(async () => import('../forecasts/open.ts'))('openForecast');
const fixPod = lazily(async () => import('../forecasts/fixes.ts'))('fixPod');
const twin = lazily(async () => import('../shell/twin.ts'))('toggleTwin');
const audit = lazily(async () => import('../maintenance/audit.ts'))('openAudit');
const plan = lazily(async () => import('../maintenance/plan.ts'))('openPlan');
const ticket = lazily(async () => import('../maintenance/ticket.ts'))('writeTicket');
const upgrade = lazily(async () => import('../pools/upgrade.ts'))('openUpgrade');
const resize = lazily(async () => import('../pools/resize.ts'))('openResize');
const picker = lazily(async () => import('../scenarios/run.ts'))('openPicker');
const jump = lazily(async () => import('../scenarios/jump.ts'));
const reader = lazily(async () => import('../scenarios/reader.ts'))('openReader');

const move = (keys: string, direction: Direction) =>
	bind(
		keys,
		words.moves[direction],
		(session) => {
			session.view.move(direction, session.scene());
		},
		{isUnlisted: true},
	);

const help: Handler = (session) => {
	toggleHelp(session, keyTable);
};

const canJump = all(
	is.isPresenting,
	({cluster, presentation}) => cluster.identity.mode !== 'replay' && !presentation?.isFollowing,
);
const palette: Handler = (session) => {
	openPalette(
		session,
		keyTable.flatMap(({bindings}) => bindings),
	);
};

const named = (names: string) => ({commands: [{names: names.split(' ')}]});

const inPicker = inView('scenarios');
const canOpen = either(all(is.onChoice, not(inPicker)), all(is.onSomething, not(inView('details'))));
const canForecast = all(is.inPresent, either(is.hasNodes, is.onPod, is.isStepAhead));
const hasHint: Condition = ({presentation}) => {
	const challenge = presentation?.step?.challenge;
	return challenge?.askHint !== undefined && challenge.hints.length < challenge.hintCount;
};

const viewKeys = mainViews.map((_, index) => index + 1).join(' ');

/** The one table of keys. The handlers, the footer, the help and docs/keys.md all come from it. */
export const keyTable: readonly Section[] = [
	{
		title: words.sections.look,
		bindings: [
			bind(':', words.palette, palette, {rank: 48, isUnlisted: true, overDialog: 'unless-typing'}),
			bind(viewKeys, words.showMainView, showMainView, {commands: viewCommands, takesNamespace: true}),
			bind('tab shift+tab', words.cycleMainViews, cycleMainViews, {isUnlisted: true}),
			bind('enter', words.open, browse.enter, {when: canOpen, rank: 45}),
			bind('d', words.details, browse.describe, {when: all(is.onSomething, not(inView('details'))), rank: 62}),
			bind('y', words.yaml, yaml, {when: all(is.onSomething, not(inView('yaml'))), rank: 70}),
			bind('/', words.filter, browse.askFilter, {rank: 50}),
			bind('b', words.group, browse.askGroup, {when: is.onNode, rank: 72}),
			bind('z', words.zoom, browse.zoom, {when: inView('map'), rank: 74}),
		],
	},
	{
		title: words.sections.know,
		bindings: [
			bind('f', words.forecast, forecast, {when: canForecast, rank: 21}),
			bind('w', words.why, why, {when: not(either(inPicker, inView('why'), inView('help'))), rank: 25}),
			bind('i', words.fixPod, fixPod, {when: all(is.inPresent, is.canFix), rank: 27}),
			bind('i', words.fixFinding, browse.enter, {when: inView('audit'), rank: 12}),
			bind('T', words.twin, twin, {when: is.inPresent, rank: 52, hintWhen: is.canSwitch}),
			bind('A', words.audit, audit, {when: is.inPresent, rank: 54}),
			bind('P', words.plan, plan, {when: is.inPresent, rank: 55}),
			bind('X', words.ticket, ticket, {
				when: all(is.inPresent, ({view}) => view.subject !== undefined),
				rank: 13,
				takesText: true,
				...named('ticket report'),
			}),
			bind('V', words.upgrade, upgrade, {when: is.inPresent, rank: 57, takesText: true, ...named('upgrade')}),
			bind('R', words.resize, resize, {
				when: all(is.inPresent, is.hasNodes),
				rank: 76,
				takesText: true,
				...named('resize'),
			}),
			bind('n', words.goOn, ({tasks}) => tasks.waiting?.proceed?.(), {when: is.awaitsKey, rank: 1}),
			bind('W', words.lastWave, browse.stopAfterWave, {when: is.canStopAfterWave, rank: 15}),
		],
	},
	{
		title: words.sections.act,
		bindings: [
			bind('space', words.mark, browse.toggleMark, {when: all(is.onNode, is.inPresent), rank: 60}),
			bindChange('c', words.cordon, action('cordon'), {when: is.hasNodes, rank: 26}),
			bindChange('u', words.uncordon, action('uncordon'), {when: is.hasNodes, rank: 42}),
			bindChange('r', words.drain, action('drain'), {when: is.hasNodes, rank: 22}),
			bindChange('t', words.taint, action('taint'), {when: is.hasNodes, rank: 28, takesText: true}),
			bindChange('L', words.label, action('label'), {when: is.hasNodes, rank: 68, takesText: true}),
			bindChange('o', words.outage, action('togglePower'), {when: all(is.hasNodes, is.isSimulated), rank: 58}),
			bindChange('O', words.zoneOutage, action('togglePower'), {when: all(is.hasNodes, is.isSimulated)}),
			bindChange('e', words.evict, action('evict'), {when: is.onPod, rank: 22}),
			bindChange('S', words.scale, action('scale'), {when: is.canScale, rank: 24, takesText: true}),
			bindChange('U', words.undo, undo, {rank: 23, hintWhen: is.hasChanges}),
			bind('x', words.stop, browse.cancel, {when: is.canCancel, rank: 16}),
		],
	},
	{
		title: words.sections.improvise,
		bindings: [
			bindChange('E', words.edit, edit, {when: canEdit, rank: 44, ...named('edit')}),
			bindChange('b', words.editBudget, form('budgetForm'), {
				when: is.onBudget,
				takesText: true,
				rank: 22,
				...named('edit-budget'),
			}),
			bindChange('b', words.newBudget, form('budgetForm'), {
				when: not(is.onBudget),
				takesText: true,
				rank: 46,
				hintWhen: ({target}) => target.workload !== undefined,
				...named('new-budget'),
			}),
			bindChange('D', words.newDeployment, form('createDeployment'), {
				takesText: true,
				...named('new-deploy new-deployment'),
			}),
			bindChange('a', words.apply, apply, {rank: 66, takesText: true, ...named('apply')}),
			bindChange('C', words.addNode, object('addNode'), {when: all(is.onNode, is.isSimulated), ...named('add-node')}),
			bindChange('ctrl+d', words.remove, object('remove'), {when: canDelete, rank: 69, ...named('delete remove rm')}),
		],
	},
	{
		title: words.sections.scenarios,
		bindings: [
			bindChange('s', words.scenarios, picker, {when: not(either(is.isPresenting, inPicker)), rank: 20}),
			bind('enter', words.run, browse.enter, {when: inPicker, rank: 1}),
			bind('n', words.runStepping, browse.enter, {when: inPicker, rank: 2}),
			bind('n', words.next, steer('advance'), {when: is.isStepWaiting, rank: 1}),
			bind('n', words.hold, steer('step'), {
				when: is.isPresenting,
				rank: 1,
				hintWhen: not(either(is.isStepping, is.isStepWaiting)),
			}),
			bind('N', words.runOn, steer('run'), {when: is.isStepping, rank: 14}),
			bind('B', words.stepBack, jump('stepBack'), {
				when: all(canJump, is.isSimulated),
				rank: 13,
				hintWhen: is.isStepping,
			}),
			bind('J', words.jump, jump('openSteps'), {when: all(canJump, not(inView('steps'))), rank: 17}),
			bind('H', words.hint, ({presentation}) => presentation?.step?.challenge?.askHint?.(), {when: hasHint, rank: 2}),
			bind('m', words.more, reader, {when: all(is.hasScenario, not(inView('step'))), rank: 15}),
		],
	},
	{
		title: words.sections.time,
		bindings: [
			bind('p', words.pause, togglePause, {when: is.hasClock, rank: 56, hintWhen: is.inPresent}),
			bind('space', words.play, togglePause, {when: is.inReplay, rank: 2}),
			bind('+ -', words.speed, changeSpeed, {when: is.hasClock, rank: 5, hintWhen: is.inReplay}),
			bind(', .', words.step, step, {when: is.hasClock, rank: 3, hintWhen: is.inReplay}),
			bind('[ ]', words.seek, seek, {when: is.hasClock, rank: 4, hintWhen: is.inReplay}),
		],
	},
	{
		title: words.sections.move,
		bindings: [
			move('k up', 'up'),
			move('j down', 'down'),
			move('h left', 'left'),
			move('l right', 'right'),
			move('pageup ctrl+b', 'pageUp'),
			move('pagedown ctrl+f', 'pageDown'),
			move('g home', 'first'),
			move('G end', 'last'),
		],
	},
	{
		title: words.sections.leave,
		bindings: [
			bind('esc', words.back, browse.goBack, {when: is.canRetreat, rank: 10}),
			bind('q', words.quit, quit, {rank: Infinity, ...named('quit q q! qa exit')}),
			bind('ctrl+c', words.interrupt, interrupt, {overDialog: 'always'}),
			bind('ctrl+z', words.suspend, suspend, {when: () => process.platform !== 'win32', overDialog: 'always'}),
			bind('?', words.help, help, {rank: Infinity, ...named('help h ?')}),
		],
	},
];
