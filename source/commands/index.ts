import type {Command} from './command.ts';

type Entry = {readonly summary: string; readonly load: () => Promise<{default: Command}>};

/** Each command is loaded only when it is run. `console` is the one that runs when none is named. */
export const commands = new Map<string, Entry>([
	['console', {summary: 'Open the console (the default)', load: async () => import('./console.ts')}],
	[
		'status',
		{summary: 'Print nodes, zones, taints and pod distribution once', load: async () => import('./status.ts')},
	],

	['why', {summary: 'Say, node by node, why a pod fits or not', load: async () => import('./why.ts')}],
	['scenarios', {summary: 'List the scenarios', load: async () => import('./scenarios.ts')}],
	['run', {summary: 'Run scenarios', load: async () => import('./run.ts')}],
	['validate', {summary: 'Check scenario files', load: async () => import('./validate.ts')}],
	['drain', {summary: 'Drain nodes as kubectl does, forecast first', load: async () => import('./drain.ts')}],

	['undo', {summary: 'Revert what earlier runs left in the cluster', load: async () => import('./undo.ts')}],
	[
		'forecast',
		{summary: 'Tell how a drain, taint, outage or apply would end', load: async () => import('./forecast.ts')},
	],
	['audit', {summary: "Forecast every node's drain and every zone's loss", load: async () => import('./audit.ts')}],
	['plan', {summary: 'Order a rolling maintenance into safe waves, and run it', load: async () => import('./plan.ts')}],
	['snapshot', {summary: 'Save a cluster for --from', load: async () => import('./snapshot.ts')}],
	['replay', {summary: 'Play back a recording made with --record', load: async () => import('./replay.ts')}],
]);
