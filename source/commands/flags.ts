import {parseDuration} from '../base/duration.ts';
import {InputError} from '../base/errors.ts';
import {parseSelector} from '../api/selector.ts';
import type {DrainOptions} from '../operations/action.ts';
import {flagWords} from '../words/commands/flags.ts';
import {words} from '../words/commands/usage.ts';
import type {Flags, FlagValues} from './command.ts';

export const outputFlags = {
	output: {short: 'o', value: 'FORMAT', choices: ['text', 'json'], description: flagWords.output},
} as const satisfies Flags;

/** As kubectl's. */
export const liveFlags = {
	kubeconfig: {value: 'FILE', description: flagWords.kubeconfig},
	context: {value: 'NAME', description: flagWords.context},
	server: {short: 's', value: 'URL', description: flagWords.server},
	certificateAuthority: {value: 'FILE', description: flagWords.certificateAuthority},
	insecureSkipTlsVerify: {description: flagWords.insecureSkipTlsVerify},
	token: {value: 'TOKEN', isSecret: true, description: flagWords.token},
	as: {value: 'USER', description: flagWords.as},
	asGroup: {value: 'GROUP', isMultiple: true, description: flagWords.asGroup},
	asUid: {value: 'UID', description: flagWords.asUid},
	requestTimeout: {value: 'DURATION', description: flagWords.requestTimeout},
} as const satisfies Flags;

export const sourceFlags = {
	...liveFlags,
	demo: {variants: ['lab', 'production'], description: flagWords.demo},
	twin: {description: flagWords.twin},
	from: {value: 'FILE', isMultiple: true, description: flagWords.from},
	operators: {value: 'FILE', isMultiple: true, description: flagWords.operators},
	readonly: {description: flagWords.readonly},
} as const satisfies Flags;

export const namespaceFlags = {namespace: {short: 'n', value: 'NAME', description: flagWords.namespace}} as const;
export const yesFlags = {yes: {short: 'y', description: flagWords.yes}} as const;
export const catalogFlags = {scenarios: {value: 'FOLDER', description: flagWords.scenarios}} as const;

export const drainFlags = {
	ignoreDaemonsets: {description: flagWords.ignoreDaemonsets},
	deleteEmptydirData: {description: flagWords.deleteEmptydirData},
	force: {description: flagWords.force},
	disableEviction: {description: flagWords.disableEviction},
	surge: {description: flagWords.surge},
	podSelector: {value: 'SELECTOR', description: flagWords.podSelector},
	gracePeriod: {value: 'SECONDS', description: flagWords.gracePeriod},
	skipWaitForDeleteTimeout: {value: 'SECONDS', description: flagWords.skipWaitForDeleteTimeout},
	timeout: {value: 'DURATION', description: flagWords.timeout},
} as const satisfies Flags;

export function parseInteger(flag: string, text: string | undefined, least = 0): number | undefined {
	if (text !== undefined && (!/^-?\d{1,15}$/.test(text) || Number(text) < least)) {
		throw new InputError(words.notWhole(flag, least, text));
	}

	return text === undefined ? undefined : Number(text);
}

export function drainOptionsFrom(flags: FlagValues<typeof drainFlags>): DrainOptions {
	const {ignoreDaemonsets, deleteEmptydirData, force, disableEviction, surge, podSelector, timeout} = flags;
	if (surge && disableEviction) {
		throw new InputError(flagWords.surgeNeedsEviction);
	}

	const gracePeriod = parseInteger('--grace-period', flags.gracePeriod, -1);
	return {
		ignoreDaemonsets,
		deleteEmptydirData,
		force,
		disableEviction,
		surge,
		podSelector: podSelector === undefined ? undefined : parseSelector(podSelector),
		gracePeriodSeconds: gracePeriod === -1 ? undefined : gracePeriod,
		skipWaitForDeleteSeconds: parseInteger('--skip-wait-for-delete-timeout', flags.skipWaitForDeleteTimeout),
		timeout: timeout === undefined ? undefined : parseDuration(timeout),
	};
}
