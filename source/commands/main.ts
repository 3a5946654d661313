import process from 'node:process';
import {commands} from './index.ts';
import {closeDeadTerminals, watchForInterruption} from './interruption.ts';
import {log, print} from './output.ts';
import {commandNameIn, parseCommandLine, version} from './parse.ts';
import {InputError, KubedrillError, messageOf} from '../base/errors.ts';
import {adviceOf, say} from '../words/say.ts';
import {suggestion} from '../base/spelling.ts';

async function main(argv: readonly string[], signal: AbortSignal): Promise<number> {
	const name = commandNameIn(argv);
	if (name === 'help') {
		return main([...argv.filter((word) => word !== 'help'), '--help'], signal);
	}

	const entry = commands.get(name ?? 'console');
	if (!entry) {
		const hint = suggestion(name ?? '', [...commands.keys()], 'See "kubedrill --help".');
		throw new InputError(`Unknown command "${name}".`, hint);
	}

	const {default: command} = await entry.load();
	const parsed = parseCommandLine(argv, command, name);
	if (typeof parsed === 'object') {
		return command.run({...parsed, signal});
	}

	const {helpLines} = await import('./help.ts');
	print(parsed === 'help' ? helpLines(command, name === undefined) : version);
	return 0;
}

function report(error: unknown): number {
	if (error instanceof KubedrillError) {
		log([`kubedrill: ${say(error.text)}`, adviceOf(error)]);
		return error.exitCode;
	}

	log([
		`kubedrill: unexpected error: ${messageOf(error)}`,
		process.env.KUBEDRILL_DEBUG && error instanceof Error
			? String(error.stack)
			: 'Check for leftovers with "kubedrill undo --list". KUBEDRILL_DEBUG=1 shows where this came from.',
	]);
	return 1;
}

const flush = async (stream: NodeJS.WriteStream) =>
	new Promise((resolve) => {
		stream.write('', resolve);
	});

const signal = watchForInterruption();
const exitCode = await main(process.argv.slice(2), signal).catch((error: unknown) =>
	report(signal.aborted && !(error instanceof KubedrillError) ? signal.reason : error),
);
await Promise.all([flush(process.stdout), flush(process.stderr)]);
closeDeadTerminals();
// Open watches would keep the process alive.
process.exit(signal.aborted ? 130 : exitCode);
