import {parseDuration} from '../base/duration.ts';
import {InputError} from '../base/errors.ts';
import {parseSelector} from '../api/selector.ts';
import type {DrainOptions} from '../operations/action.ts';
import type {Flags, FlagValues} from './command.ts';

export const outputFlags = {
	output: {short: 'o', value: 'FORMAT', choices: ['text', 'json'], description: 'text (the default) or json'},
} as const satisfies Flags;

export const sourceFlags = {
	kubeconfig: {value: 'FILE', description: 'The kubeconfig to use, as with kubectl'},
	context: {value: 'NAME', description: 'The context to use, as with kubectl'},
	demo: {description: 'Use the built-in simulated cluster'},
	twin: {description: 'Use a simulated copy of the live cluster'},
	from: {
		value: 'FILE',
		isMultiple: true,
		description: 'Simulate a snapshot, a kubectl dump or manifests (repeatable; - is standard input)',
	},
	readonly: {description: 'Send no write of any kind'},
} as const satisfies Flags;

export const namespaceFlags = {
	namespace: {short: 'n', value: 'NAME', description: 'Only this namespace'},
} as const satisfies Flags;

export const yesFlags = {
	yes: {short: 'y', description: 'Do not ask before changing a live cluster'},
} as const satisfies Flags;

export const drainFlags = {
	ignoreDaemonsets: {description: 'Leave DaemonSet pods where they are'},
	deleteEmptydirData: {description: 'Evict pods with emptyDir volumes, losing that data'},
	force: {description: 'Evict pods that no controller would recreate'},
	disableEviction: {description: 'Delete pods instead of evicting them, ignoring budgets'},
	podSelector: {value: 'SELECTOR', description: 'Evict only the pods with these labels'},
	gracePeriod: {value: 'SECONDS', description: "Time for each pod to stop (default: the pod's own)"},
	skipWaitForDeleteTimeout: {value: 'SECONDS', description: 'Skip pods that have been terminating for longer'},
	timeout: {value: 'DURATION', description: 'Give up on a node after this long (default: never)'},
} as const satisfies Flags;

export function parseInteger(flag: string, text: string | undefined, least = 0): number | undefined {
	if (text !== undefined && (!/^-?\d{1,15}$/.test(text) || Number(text) < least)) {
		throw new InputError(`${flag} takes a whole number, ${least} or more, and "${text}" is not one.`);
	}

	return text === undefined ? undefined : Number(text);
}

export function drainOptionsFrom(flags: FlagValues<typeof drainFlags>): DrainOptions {
	const {ignoreDaemonsets, deleteEmptydirData, force, disableEviction, podSelector, timeout} = flags;
	const gracePeriod = parseInteger('--grace-period', flags.gracePeriod, -1);
	return {
		ignoreDaemonsets,
		deleteEmptydirData,
		force,
		disableEviction,
		podSelector: podSelector === undefined ? undefined : parseSelector(podSelector),
		gracePeriodSeconds: gracePeriod === -1 ? undefined : gracePeriod,
		skipWaitForDeleteSeconds: parseInteger('--skip-wait-for-delete-timeout', flags.skipWaitForDeleteTimeout),
		timeout: timeout === undefined ? undefined : parseDuration(timeout),
	};
}
