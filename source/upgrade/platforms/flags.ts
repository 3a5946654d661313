import type {Platform} from './platform.ts';

/** Counts of nodes, since not every platform takes a share, and times in milliseconds. */
export type Settings = {
	readonly maxSurge?: number;
	readonly maxUnavailable?: number;
	readonly drainTimeout?: number;
	readonly soak?: number;
};

const settingNames = ['maxSurge', 'maxUnavailable', 'drainTimeout', 'soak'] as const;

/** A pool is named by the cluster, and the command is meant to be pasted. */
export const forPool = (command: string, pool: string): string =>
	command.replaceAll('{pool}', /^\w[\w.-]*$/.test(pool) ? pool : 'POOL');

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
	return flags.command ? [forPool(flags.command, pool), ...parts].join(' ') : parts.join(', ');
}
