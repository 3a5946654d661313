import type {words} from '../words/commands/usage.ts';
import type {Command} from './command.ts';

/** Each command is loaded only when it is run. `console` is the one that runs when none is named. */
export const commands = new Map<string, {load: () => Promise<{default: Command}>}>(
	Object.entries({
		console: {load: async () => import('./console.ts')},
		status: {load: async () => import('./status.ts')},
		why: {load: async () => import('./why.ts')},
		scenarios: {load: async () => import('./scenarios.ts')},
		run: {load: async () => import('./run.ts')},
		validate: {load: async () => import('./validate.ts')},
		drain: {load: async () => import('./drain.ts')},
		undo: {load: async () => import('./undo.ts')},
		forecast: {load: async () => import('./forecast.ts')},
		audit: {load: async () => import('./audit.ts')},
		plan: {load: async () => import('./plan.ts')},
		snapshot: {load: async () => import('./snapshot.ts')},
		replay: {load: async () => import('./replay.ts')},
		completion: {load: async () => import('./completion/index.ts')},
	} satisfies Record<keyof typeof words.summaries, unknown>),
);
