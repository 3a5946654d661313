import {accessSync, appendFileSync, constants, mkdirSync} from 'node:fs';
import {homedir} from 'node:os';
import path from 'node:path';
import process from 'node:process';
import {plainLine} from '../base/text.ts';
import {fileError} from '../files/text.ts';
import type {RollOptions} from '../maintenance/progress.ts';
import {eventText, nodesOfEvent} from '../report/plan-run.ts';

/** The XDG specification says to ignore a value that is empty or relative. */
export function plansFolder(): string {
	const given = process.env.XDG_STATE_HOME ?? '';
	return path.join(path.isAbsolute(given) ? given : path.join(homedir(), '.local', 'state'), 'kubedrill', 'plans');
}

function writeIn(folder: string, write: () => void): void {
	try {
		mkdirSync(folder, {recursive: true, mode: 0o700});
		write();
	} catch (error) {
		throw fileError('write', folder, error);
	}
}

export function checkLogFolder(folder: string): void {
	writeIn(folder, () => {
		accessSync(folder, constants.W_OK);
	});
}

/** A file for each node, and one for the plan. Synchronous, so that the last line before a crash is there. */
export const logKeeper =
	(folder: string): RollOptions['keepLog'] =>
	(event, at) => {
		const nodes = nodesOfEvent(event);
		const line = `${new Date(at).toISOString()} ${plainLine(eventText(event))}\n`;
		writeIn(folder, () => {
			for (const name of nodes.length > 0 ? nodes : ['_plan']) {
				appendFileSync(path.join(folder, `${encodeURIComponent(name)}.log`), line);
			}
		});
	};
