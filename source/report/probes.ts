import {pick} from 'es-toolkit';
import {message} from '../base/message.ts';
import type {Fault} from '../probes/answer.ts';
import type {ProbeFigures} from '../probes/log.ts';
import type {ProbeResult} from '../probes/probes.ts';
import type {Probing} from '../probes/target.ts';
import {words} from '../words/report/probes.ts';
import {say} from '../words/say.ts';
import {marked, section, type Block, type Blocks} from './blocks.ts';

/** A recording keeps only the figures. */
type Result = ProbeFigures & Partial<ProbeResult>;

export const faultText = (fault: Fault): string => say(message('probe-fault', fault));

export const probesJson = (results: readonly Result[] = []): ProbeFigures[] =>
	results.map((result) => pick(result, ['url', 'requests', 'failures', 'secondsDown']));

export function probeText({url, requests, failures, secondsDown, faults = [], fault, isSimulated}: Result): string {
	if (requests === 0) {
		return isSimulated ? words.simulated(url) : words.unasked(url);
	}

	const ways = [
		...faults.map(([kind, count]) => `${faultText(kind)} ×${count}`),
		...(fault ? [words.stillFailing] : []),
	];
	const why = ways.length > 0 ? ` (${ways.join(', ')})` : '';
	return failures === 0
		? words.answered(url, requests)
		: words.failed(url, failures, requests, secondsDown * 1000) + why;
}

export const probeItems = (results: readonly Result[] = []): Blocks =>
	results.map((result) =>
		marked(result.requests === 0 ? 'doubt' : result.failures > 0 ? 'bad' : 'good', probeText(result)),
	);

export const probesBlock = (results: readonly Result[] = []): Block => section(words.title, probeItems(results));

/** What a live cluster's confirmation says of them. */
export function probingLines(probing: Probing | undefined): string[] {
	const {targets = [], maxDowntime} = probing ?? {};
	const limit = maxDowntime !== undefined && targets.length > 0 ? [words.willStop(maxDowntime)] : [];
	return [...targets.map(({url}) => words.willAsk(url)), ...limit];
}
