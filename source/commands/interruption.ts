import {setMaxListeners} from 'node:events';
import {closeSync} from 'node:fs';
import process from 'node:process';
import {isatty} from 'node:tty';
import {getSystemErrorMap} from 'node:util';
import {InputError, KubedrillError} from '../base/errors.ts';
import {words} from '../words/commands/main.ts';
import {log} from './output.ts';

export class InterruptedError extends KubedrillError {
	override readonly exitCode = 130;
}

const terminals = [0, 1, 2].filter((descriptor) => isatty(descriptor));

/** Work that must not be cut short has its say here. */
export const holds: {
	/** Node discards the disposition that `nohup` sets, but it always takes the output off the terminal. */
	survivesHangUp?: boolean;
	/** Takes a second request to stop, and returns whether it has. */
	onInsisting?: () => boolean;
} = {};

/** Aborts on the first sign that the user has gone, so that cleanup can run. A second Ctrl-C does not wait for it. */
export function watchForInterruption(): AbortSignal {
	const controller = new AbortController();
	// Every wait listens to this one signal.
	setMaxListeners(0, controller.signal);
	const interrupt = () => {
		controller.abort(new InterruptedError(words.interrupted));
	};

	let hasAsked = false;
	const onRequest = (signal: NodeJS.Signals) => {
		if (hasAsked && !holds.onInsisting?.() && signal === 'SIGINT') {
			log(words.stoppedAtOnce());
			process.exit(130);
		}

		hasAsked = true;
		interrupt();
	};

	process.on('SIGINT', onRequest).on('SIGTERM', onRequest);
	process.on('SIGHUP', () => {
		if (terminals.some((descriptor) => descriptor > 0) || !holds.survivesHangUp) {
			interrupt();
		}
	});
	// A closed pipe or terminal shows as a failed write. Any other failure has lost a result that someone wanted.
	process.stdout.on('error', ({code = '', errno = 0}: NodeJS.ErrnoException) => {
		if (code !== 'EPIPE' && code !== 'ECONNRESET' && !terminals.includes(1)) {
			controller.abort(new InputError(words.outputFailed(getSystemErrorMap().get(errno)?.[1] ?? code)));
		}

		interrupt();
	});
	process.stderr.on('error', interrupt);
	return controller.signal;
}

/** At exit Node restores each terminal's settings, and aborts if one has hung up. It skips those that are closed. */
export function closeDeadTerminals(): void {
	for (const descriptor of terminals.filter((descriptor) => !isatty(descriptor))) {
		closeSync(descriptor);
	}
}
