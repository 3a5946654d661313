import {randomInt} from 'node:crypto';
import {hostname} from 'node:os';
import process from 'node:process';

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

/** Only what a label's value can hold, since a scale is journalled in one. */
const labelSafe = (text: string, length: number) =>
	text
		.replaceAll(/[^a-z\d.-]/gi, '-')
		.slice(0, length)
		.replace(/[.-]$/, '0');

export function currentOwner(): string {
	const user = process.env.USER ?? process.env.USERNAME ?? `uid${process.getuid?.() ?? ''}`;
	return `${labelSafe(user, 12)}@${labelSafe(hostname(), 22)}`;
}

export const newRun = (title: string, now: number): Run => ({
	id: randomInt(36 ** idLength)
		.toString(36)
		.padStart(idLength, '0'),
	owner: currentOwner(),
	pid: process.pid,
	title,
	startedAt: now,
});

/** Undefined for another user's or machine's run, whose process cannot be seen from here. */
export function isRunning({owner, pid}: Run): boolean | undefined {
	if (owner !== currentOwner()) {
		return undefined;
	}

	try {
		// Signal 0 is never delivered: it only asks whether the process exists.
		return pid > 0 && process.kill(pid, 0);
	} catch {
		return false;
	}
}
