import type {Amount, Platform} from './platform.ts';

/** Times are in milliseconds. */
export type Settings = {
	readonly maxSurge?: Amount;
	readonly maxUnavailable?: Amount;
	readonly drainTimeout?: number;
	readonly soak?: number;
};

const settingNames = ['maxSurge', 'maxUnavailable', 'drainTimeout', 'soak'] as const;

/** Settings as the platform itself takes them. Undefined if it has no way to set one of them. */
export function flagsFor({flags = {}}: Platform, pool: string, settings: Settings): string | undefined {
	const wanted = settingNames.filter((name) => settings[name] !== undefined);
	if (wanted.some((name) => flags[name] === undefined)) {
		return undefined;
	}

	const parts = wanted.map((name) =>
		flags[name]!.replaceAll('{value}', String(settings[name]))
			.replaceAll('{seconds}', String(Math.ceil(Number(settings[name]) / 1000)))
			.replaceAll('{minutes}', String(Math.ceil(Number(settings[name]) / 60_000))),
	);
	// A pool is named by the cluster, and the command is meant to be pasted.
	const name = /^[\w.-]+$/.test(pool) ? pool : 'POOL';
	return flags.command ? [flags.command.replaceAll('{pool}', name), ...parts].join(' ') : parts.join(', ');
}
