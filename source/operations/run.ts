import {createHash, randomInt} from 'node:crypto';
import {hostname} from 'node:os';
import process from 'node:process';
import {hasLivedSince} from './processes.ts';

/** One use of kubedrill whose changes are undone together: a command, a scenario, or a console's own actions. */
export type Run = {
	/** Lower-case letters and digits, so that it fits in any name. */
	readonly id: string;
	/** `user@host`. */
	readonly owner: string;
	readonly pid: number;
	readonly title: string;
	readonly startedAt: number;
};

/** The label on every object that a run creates; its value is the run's id. */
export const runLabel = 'kubedrill.dev/run';

const idLength = 8;
const digestLength = 6;

// The clock may have been set a little since the run wrote.
const clockSlack = 1000;

/** Their times may be a simulated cluster's, which say nothing of this process. */
const begunHere = new Set<string>();

/** Only what a label's value can hold, since a scale is journalled in one. A name that is cut ends in a digest. */
function labelSafe(name: string, length: number): string {
	const safe = name.replaceAll(/[^a-z\d.-]/gi, '-');
	if (safe.length <= length) {
		return safe.replace(/[.-]$/, '0');
	}

	const digest = createHash('sha256').update(name).digest().readUInt32BE().toString(36);
	return `${safe.slice(0, length - digestLength - 1)}-${digest.slice(-digestLength)}`;
}

export function currentOwner(): string {
	const user = process.env.USER ?? process.env.USERNAME ?? `uid${process.getuid?.() ?? ''}`;
	return `${labelSafe(user, 12)}@${labelSafe(hostname(), 22)}`;
}

export function newRun(title: string, now: number): Run {
	const id = randomInt(36 ** idLength)
		.toString(36)
		.padStart(idLength, '0');
	begunHere.add(id);
	return {id, owner: currentOwner(), pid: process.pid, title, startedAt: now};
}

/**
Undefined for another user's or machine's run, whose process cannot be seen from here.
A process that started after the run last wrote has only inherited its id. `startedAt` would not do: a resumed plan keeps it.
*/
export function isRunning({id, owner, pid}: Run, lastWrittenAt = Number.POSITIVE_INFINITY): boolean | undefined {
	if (owner !== currentOwner()) {
		return undefined;
	}

	return (pid === process.pid && begunHere.has(id)) || (pid > 0 && hasLivedSince(pid, lastWrittenAt + clockSlack));
}
