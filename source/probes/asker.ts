// A thread of its own asks one URL, so that a forecast on the main one neither slows the asking nor passes for downtime.
import {parentPort, workerData} from 'node:worker_threads';
import {interval, patience, type Answer} from './answer.ts';
import {request} from './request.ts';

/** A longer silence means that the whole program was suspended, which says nothing of the server. */
const longestSpan = 1000;

let sentAt = performance.now() - interval;
let posted = Promise.resolve();

async function ask(): Promise<Answer | undefined> {
	const [at, start] = [Date.now(), performance.now()];
	const span = start - sentAt > longestSpan ? interval : start - sentAt;
	sentAt = start;
	const fault = await request(workerData as string);
	const wasSuspended = fault === 'timeout' && performance.now() - start > patience + longestSpan;
	return wasSuspended ? undefined : {at, span, fault};
}

/** No request waits for the one before, but answers are posted in the order of the asking. */
async function post(earlier: Promise<void>): Promise<void> {
	const [answer] = await Promise.all([ask(), earlier]);
	if (answer) {
		parentPort?.postMessage(answer);
	}
}

function tick(): void {
	posted = post(posted);
}

tick();
setInterval(tick, interval);
