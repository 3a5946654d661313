import {setMaxListeners} from 'node:events';
import {closeSync} from 'node:fs';
import process from 'node:process';
import {isatty} from 'node:tty';
import {KubedrillError} from '../base/errors.ts';
import {log} from './output.ts';

export class InterruptedError extends KubedrillError {
	override readonly exitCode = 130;
}

/** Aborts on the first sign that the user has gone, so that cleanup can run. A second Ctrl-C does not wait for it. */
export function watchForInterruption(): AbortSignal {
	const controller = new AbortController();
	// Every wait listens to this one signal.
	setMaxListeners(0, controller.signal);
	const interrupt = () => {
		controller.abort(new InterruptedError('Interrupted.'));
	};

	let hasPressed = false;
	process.on('SIGINT', () => {
		if (hasPressed) {
			log('Stopped at once. "kubedrill undo" reverts anything that is left.');

			process.exit(130);
		}

		hasPressed = true;
		interrupt();
	});
	process.on('SIGTERM', interrupt);
	process.on('SIGHUP', interrupt);
	// A closed pipe or terminal shows as a failed write.
	process.stdout.on('error', interrupt);
	process.stderr.on('error', interrupt);
	return controller.signal;
}

const terminals = [0, 1, 2].filter((descriptor) => isatty(descriptor));

/** At exit Node restores each terminal's settings, and aborts if one has hung up. It skips those that are closed. */
export function closeDeadTerminals(): void {
	for (const descriptor of terminals.filter((descriptor) => !isatty(descriptor))) {
		closeSync(descriptor);
	}
}
