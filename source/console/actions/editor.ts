import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {existsSync} from 'node:fs';
import {mkdtemp, rm, writeFile} from 'node:fs/promises';
import {tmpdir} from 'node:os';
import path from 'node:path';
import process from 'node:process';
import {split} from 'shlex';
import {InputError, messageOf} from '../../base/errors.ts';
import {plainLine} from '../../base/text.ts';
import {readText} from '../../files/text.ts';
import {words} from '../../words/console/improvise.ts';
import {say} from '../../words/say.ts';
import type {Session} from '../shell/session.ts';

const isWindows = process.platform === 'win32';

const editorCommand = () =>
	[process.env.KUBE_EDITOR, process.env.EDITOR].find((text) => text?.trim()) ?? (isWindows ? 'notepad' : 'vi');

/** The terminal sends Ctrl-C to the whole group, and it is meant for the editor alone. */
function ignoreInterrupts(): () => void {
	const listeners = process.listeners('SIGINT');
	const ignore = () => undefined;
	process.on('SIGINT', ignore);
	for (const listener of listeners) {
		process.off('SIGINT', listener);
	}

	return () => {
		for (const listener of listeners) {
			process.on('SIGINT', listener);
		}

		process.off('SIGINT', ignore);
	};
}

async function runEditor(file: string, signal: AbortSignal): Promise<void> {
	const command = editorCommand();
	const listen = ignoreInterrupts();
	let ending: unknown[];
	try {
		const [program = '', ...options] = split(isWindows ? command.replaceAll('\\', '/') : command);
		ending = await once(spawn(program, [...options, file], {stdio: 'inherit', signal}), 'exit');
	} catch (error) {
		signal.throwIfAborted();
		throw new InputError(words.editorMissing(command, say(messageOf(error))), words.setEditor);
	} finally {
		listen();
	}

	if (ending[0] !== 0) {
		throw new InputError(words.editorFailed(command, String(ending[0] ?? ending[1])));
	}
}

const drafts: string[] = [];

/** A notice goes with the console's screen, and a signal leaves no time for one. */
function mentionDrafts(): void {
	for (const file of drafts.filter((each) => existsSync(each))) {
		process.stderr.write(`${plainLine(words.textKept(file))}\n`);
	}
}

/** A file in a folder that only the user can read, since an object may hold secrets. */
export class Draft {
	static async named(name: string): Promise<Draft> {
		const file = path.join(await mkdtemp(path.join(tmpdir(), 'kubedrill-edit-')), name);
		if (drafts.push(file) === 1) {
			process.once('exit', mentionDrafts);
		}

		return new Draft(file);
	}

	constructor(readonly file: string) {}

	async write(text: string): Promise<void> {
		await writeFile(this.file, text, {mode: 0o600});
	}

	async read(): Promise<string> {
		return readText(this.file);
	}

	/** Other work goes on meanwhile. Leaving the console ends the editor. */
	async open(session: Session, signal: AbortSignal): Promise<void> {
		await session.lendTerminal(async () => runEditor(this.file, signal));
	}

	async discard(): Promise<void> {
		await rm(path.dirname(this.file), {recursive: true, force: true});
	}
}
