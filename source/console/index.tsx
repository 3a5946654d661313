import {once} from 'node:events';
import process from 'node:process';
import {setImmediate as nextTurn} from 'node:timers/promises';
import chalk from 'chalk';
import {omit} from 'es-toolkit';
import {render, useApp, type SuspendTerminal} from 'ink';
import {plainLine} from '../base/text.ts';
import type {Cluster} from '../cluster/cluster.ts';
import type {RunReport, Runs} from '../scenario/progress.ts';
import type {UpgradeForecast} from '../upgrade/types.ts';
import {words} from '../words/console/leaving.ts';
import {say} from '../words/say.ts';
import type {PlanRequest} from './maintenance/roll.ts';
import {App} from './shell/app.tsx';
import type {Notice} from './shell/notices.ts';
import {Session, type Settings} from './shell/session.ts';

type ConsoleOptions = Settings & {
	/** It may still be loading. */
	readonly cluster: Cluster;
	/** Ends the console as Ctrl-C does. */
	readonly signal: AbortSignal;
	readonly notice?: Notice;
	readonly runs?: Runs;
	readonly roll?: PlanRequest;
	readonly upgrade?: UpgradeForecast;
};

const interrupted = 130;

/** Node's own judgement honours NO_COLOR, which chalk's does not. Both take `CI` to mean a log file, and this is a terminal. */
function chooseColours(): void {
	const depth = process.stdout.getColorDepth(omit(process.env, ['CI']));
	chalk.level = depth === 1 ? 0 : 2;
}

function mentionLeftovers(session: Session): void {
	const left = session.home.journal.filter(({isRunning, changes}) => isRunning !== true && changes.length > 0);
	const [run] = left;
	if (run) {
		const {length} = left.flatMap(({changes}) => changes);
		const text =
			left.length === 1 ? words.leftByOne(run.title, run.owner, length) : words.leftByMany(left.length, length);
		session.notify({type: 'warning', text, hint: words.howToUndo});
	}
}

/** A scenario that was asked for and never ran has not passed. */
const exitCodeOf = (reports: readonly RunReport[], runs: Runs | undefined) =>
	Math.max(Number(reports.length < (runs?.scenarios.length ?? 0)), ...reports.map(({exitCode}) => exitCode));

/** What stays on the terminal afterwards. */
function farewell({home}: Session): string {
	const {mode, name} = home.cluster.identity;
	const left = home.journal.filter(({pid, isMine, changes}) => isMine && pid === process.pid && changes.length > 0);
	const lines = left.flatMap(({id, changes}) => {
		const texts = changes.map((change) => say(change));
		return [words.leftIn(name, texts), words.reverts(id)];
	});
	return mode === 'live' ? lines.map((text) => `${plainLine(text)}\n`).join('') : '';
}

function lendWith(session: Session, suspendTerminal: SuspendTerminal): void {
	session.lendTerminal = async (work) =>
		suspendTerminal(work).finally(() => {
			// The window may have been resized while another program had it.
			process.emit('SIGWINCH', 'SIGWINCH');
			session.frames.now();
		});
}

function Console({session}: {readonly session: Session}) {
	lendWith(session, useApp().suspendTerminal);
	return <App session={session} />;
}

/** Takes over the terminal until the user leaves, and gives it back however that happens. Resolves with the exit code. */
export async function openConsole({
	cluster,
	signal,
	notice,
	runs,
	roll,
	upgrade,
	...settings
}: ConsoleOptions): Promise<number> {
	let end: (how: 'quit' | 'interrupt') => void;
	let crash!: (error: unknown) => void;
	const ending = new Promise<'quit' | 'interrupt'>((resolve, reject) => {
		[end, crash] = [resolve, reject];
	});
	const reports: RunReport[] = [];
	const cleanup = new AbortController();
	const abandon = cleanup.abort.bind(cleanup);
	const session: Session = new Session(cluster, settings, (how) => {
		if (session.isLeaving) {
			(session.tasks.running.find(({insist}) => insist)?.insist ?? abandon)();
		} else if (how === 'interrupt') {
			// In raw mode Ctrl-C is only a key. The rest of the program must see the signal that it stands for.
			process.emit('SIGINT', 'SIGINT');
		}

		end(how);
	});
	const onInterruption = () => {
		end('interrupt');
	};

	signal.throwIfAborted();
	signal.addEventListener('abort', onInterruption);
	process.on('uncaughtException', crash);
	// A terminal that has gone away fails its reads.
	process.stdin.on('error', onInterruption);
	if (notice) {
		session.notify(notice);
	}

	chooseColours();
	// Ink does this only after its first frame, and a key echoed in between would scroll the screen for good.
	process.stdin.setRawMode(true);
	// One echoed earlier has moved the cursor, and the first row would wrap from there.
	process.stdout.write('\r');
	const ink = render(<Console session={session} />, {
		alternateScreen: true,
		incrementalRendering: true,
		interactive: true,
		exitOnCtrlC: false,
		// `Frames` sets the pace.
		maxFps: 0,
		onRender() {
			session.frames.drawn();
		},
	});
	const begin = async () => {
		await cluster.loaded('brief');
		// The map is drawn before the newer kinds are asked for.
		session.frames.now();
		await nextTurn();
		await cluster.loaded();
		mentionLeftovers(session);
		if (session.home.replay) {
			const {narrate} = await import('./scenarios/narrator.ts');
			narrate(session, session.home.replay);
		}

		if (runs) {
			const {runScenarios} = await import('./scenarios/run.ts');
			await runScenarios(session, {
				...runs,
				onReport(report) {
					reports.push(report);
					runs.onReport?.(report);
				},
			});
		}

		if (roll) {
			const {runRoll} = await import('./maintenance/roll.ts');
			await runRoll(session, roll);
		}

		if (upgrade) {
			const {watchUpgrade} = await import('./pools/watch.ts');
			await watchUpgrade(session, upgrade);
		}

		await ink.waitUntilExit();
	};

	try {
		const how = await Promise.race([ending, begin(), ink.waitUntilExit()]);
		return how === 'quit' ? exitCodeOf(reports, runs) : interrupted;
	} finally {
		session.isLeaving = true;
		session.tell(words.cleaningUp);
		await Promise.race([session.tasks.cancelAll(), once(cleanup.signal, 'abort')]);
		ink.unmount();
		process.off('uncaughtException', crash);
		process.stderr.write(farewell(session));
	}
}
