import {isFields} from '../base/fields.ts';
import {memoize} from '../base/memo.ts';
import {ProbeLog, type Mark} from './log.ts';

/** Under which a recording keeps the marks. */
export const probeTopic = 'probe';

const isMark = (data: unknown): data is Mark =>
	isFields(data) &&
	[data.url, data.state].every((value) => typeof value === 'string') &&
	[data.id, data.at, data.requests, data.failures, data.secondsDown].every((value) => Number.isFinite(value));

/** The log that a recording's entries of that topic make. */
export const recordedLog = memoize((entries: ReadonlyArray<{readonly data: unknown}>) => {
	const log = new ProbeLog();
	for (const {data} of entries) {
		if (isMark(data)) {
			log.add(data);
		}
	}

	return log;
});
