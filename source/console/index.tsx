import process from 'node:process';
import chalk from 'chalk';
import {render} from 'ink';
import type {Cluster} from '../cluster/cluster.ts';
import {plainLine} from '../base/text.ts';
import {type RunReport, type Runs} from '../scenario/progress.ts';
import {words} from '../words/console/leaving.ts';
import {say} from '../words/say.ts';
import {App} from './components/app.tsx';
import type {PlanRequest} from './maintenance/roll.ts';
import {Session, type Settings} from './shell/session.ts';
import {type Notice} from './shell/notices.ts';

export type ConsoleOptions = Settings & {
	/** It may still be loading. */
	readonly cluster: Cluster;
	/** Ends the console as Ctrl-C does. */
	readonly signal: AbortSignal;
	readonly notice?: Notice;
	readonly runs?: Runs;
	readonly roll?: PlanRequest;
};

const interrupted = 130;

/** Node's own judgement honours NO_COLOR, which chalk's does not. Both take `CI` to mean a log file, and this is a terminal. */
function chooseColours(): void {
	const depth = process.stdout.getColorDepth(
		Object.fromEntries(Object.entries(process.env).filter(([name]) => name !== 'CI')),
	);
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
function farewell({home}: Session): string[] {
	const {mode, name} = home.cluster.identity;
	const left = home.journal.filter(({pid, isMine, changes}) => isMine && pid === process.pid && changes.length > 0);
	return mode === 'live'
		? left.flatMap(({id, changes}) => [
				words.leftIn(
					name,
					changes.map((change) => say(change)),
				),
				words.reverts(id),
			])
		: [];
}

/** Takes over the terminal until the user leaves, and gives it back however that happens. Resolves with the exit code. */
export async function openConsole({cluster, signal, notice, runs, roll, ...settings}: ConsoleOptions): Promise<number> {
	let end: (how: 'quit' | 'interrupt') => void;
	let crash: (error: unknown) => void;
	const ending = new Promise<'quit' | 'interrupt'>((resolve, reject) => {
		[end, crash] = [resolve, reject];
	});
	const reports: RunReport[] = [];
	let abandon: () => void;
	const abandoned = new Promise<void>((resolve) => {
		abandon = resolve;
	});
	const insisting = () => session.tasks.running.find(({insist}) => insist);
	const session: Session = new Session(cluster, settings, (how) => {
		if (session.isLeaving) {
			(insisting()?.insist ?? abandon)();
		} else if (how === 'interrupt') {
			// In raw mode Ctrl-C is only a key. The rest of the program must see the signal that it stands for.
			process.emit('SIGINT', 'SIGINT');
		}

		end(how);
	});
	const onCrash = (error: unknown) => {
		crash(error);
	};

	const onInterruption = () => {
		end('interrupt');
	};

	signal.throwIfAborted();
	signal.addEventListener('abort', onInterruption);
	process.on('uncaughtException', onCrash);
	// A terminal that has gone away fails its reads.
	process.stdin.on('error', onInterruption);
	if (notice) {
		session.notify(notice);
	}

	chooseColours();
	// Ink does this only after its first frame, and a key echoed in between would scroll the screen for good.
	process.stdin.setRawMode(true);
	const ink = render(<App session={session} />, {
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
		await cluster.loaded();
		mentionLeftovers(session);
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

		await ink.waitUntilExit();
	};

	try {
		const how = await Promise.race([ending, begin(), ink.waitUntilExit()]);
		return how === 'quit' ? exitCodeOf(reports, runs) : interrupted;
	} finally {
		session.isLeaving = true;
		session.tell(words.cleaningUp);
		await Promise.race([session.tasks.cancelAll(), abandoned]);
		ink.unmount();
		process.off('uncaughtException', onCrash);
		process.stderr.write(
			farewell(session)
				.map((text) => `${plainLine(text)}\n`)
				.join(''),
		);
	}
}
