import process from 'node:process';
import {setImmediate} from 'node:timers/promises';
import {InputError, KubedrillError, messageOf} from '../base/errors.ts';
import {adviceOf, say} from '../words/say.ts';
import {nearestWord} from '../base/spelling.ts';
import {words} from '../words/commands/main.ts';
import {words as usage} from '../words/commands/usage.ts';
import {commandNameIn, parseCommandLine, version} from './parse.ts';
import {log, print} from './output.ts';
import {closeDeadTerminals, watchForInterruption} from './interruption.ts';
import {commands} from './index.ts';

async function main(argv: readonly string[], signal: AbortSignal): Promise<number> {
	const isKubectlAsking = String(process.argv[1]).endsWith('kubectl_complete-drill');
	if (isKubectlAsking || argv[0] === '__complete') {
		const {complete} = await import('./completion/answer.ts');
		return complete(isKubectlAsking ? argv : argv.slice(1));
	}

	const name = commandNameIn(argv);
	if (name === 'help') {
		return main([...argv.filter((word) => word !== 'help'), '--help'], signal);
	}

	const entry = commands.get(name ?? 'console');
	if (!entry) {
		const hint = usage.didYouMean(nearestWord(name ?? '', [...commands.keys()])) ?? usage.seeHelp('kubedrill');
		throw new InputError(words.unknownCommand(name ?? ''), hint);
	}

	const {default: command} = await entry.load();
	const parsed = parseCommandLine(argv, command, name);
	if (typeof parsed === 'object') {
		const {operators = []} = parsed.flags as {operators?: readonly string[]};
		if (operators.length > 0) {
			const {loadOperators} = await import('./operator-files.ts');
			await loadOperators(operators);
		}

		return command.run({...parsed, signal});
	}

	const {helpLines} = await import('./help.ts');
	print(parsed === 'help' ? helpLines(command, name === undefined) : version);
	return 0;
}

function report(error: unknown): number {
	if (error instanceof KubedrillError) {
		log([words.failure(say(error.text)), adviceOf(error)]);
		return error.exitCode;
	}

	log([
		words.failure(words.unexpected(say(messageOf(error)))),
		process.env.KUBEDRILL_DEBUG && error instanceof Error ? String(error.stack) : words.howToDebug(),
	]);
	return 1;
}

const flush = async (stream: NodeJS.WriteStream) =>
	new Promise((resolve) => {
		stream.write('', resolve);
	});

export async function runProgram(): Promise<never> {
	const signal = watchForInterruption();
	const hasLostOutput = () => signal.reason instanceof InputError;
	const exitCode = await main(process.argv.slice(2), signal).catch((error: unknown) =>
		hasLostOutput() ? 0 : report(signal.aborted && !(error instanceof KubedrillError) ? signal.reason : error),
	);
	await flush(process.stdout);
	// A write that failed says so only after its callback.
	await setImmediate();
	const finalCode = hasLostOutput() ? report(signal.reason) : signal.aborted ? 130 : exitCode;
	await flush(process.stderr);
	closeDeadTerminals();
	// Open watches would keep the process alive.
	process.exit(finalCode);
}
