import {SilenceError} from './failures.ts';

/** How long the client waits, in milliseconds. */
export const defaultTiming = {
	/** For a connection, with its proxy and TLS. */
	connect: 5000,
	/** Between pings. A connection that is silent for two of these is dead. */
	ping: 2000,
	/** For a reply to begin, or to go on. Admission webhooks may take 30 s. */
	reply: 35_000,
	/** For the whole of a request that is not a watch. */
	request: Infinity,
	/** Until the server ends a watch, which proves that the watch itself was still being served. */
	watch: 10_000,
	/** For a watch to begin, to end once it is due to, or to show a write. */
	lag: 5000,
	/** For a stale link to recover, before requests fail rather than wait. */
	hold: 20_000,
	/** For a server to stop throttling a request. */
	throttle: 60_000,
	/** Before it asks again whether a ConfigMap or a Secret exists. */
	names: 15_000,
};

export type Timing = typeof defaultTiming;

/**
A timeout that lets pending input be read first, so that time spent computing is not taken for the server's silence.
Returns how to cancel it.
*/
export function afterSilence(milliseconds: number, expire: () => void): () => void {
	let immediate: NodeJS.Immediate | undefined;
	const timer = setTimeout(() => {
		immediate = setImmediate(expire);
	}, milliseconds);
	return () => {
		clearTimeout(timer);
		clearImmediate(immediate);
	};
}

/** Gives `work` a signal that aborts with `parent`, when `work` fails, and when the time that it last allowed is up. */
export async function unlessSilent<Result>(
	parent: AbortSignal | undefined,
	work: (signal: AbortSignal, allow: (milliseconds: number) => void) => Promise<Result>,
): Promise<Result> {
	parent?.throwIfAborted();
	const controller = new AbortController();
	const abort = () => {
		controller.abort(parent?.reason);
	};

	let cancel: (() => void) | undefined;
	parent?.addEventListener('abort', abort);
	try {
		return await work(controller.signal, (milliseconds) => {
			const since = Date.now();
			cancel?.();
			cancel = afterSilence(milliseconds, () => {
				controller.abort(new SilenceError(since));
			});
		});
	} catch (error) {
		controller.abort();
		throw error;
	} finally {
		cancel?.();
		parent?.removeEventListener('abort', abort);
	}
}
