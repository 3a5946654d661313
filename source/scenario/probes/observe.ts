import {parseDuration} from '../../base/duration.ts';
import {message} from '../../base/message.ts';
import type {Tally} from '../../probes/answer.ts';
import {isWithin, together, type Observation} from '../expect/observation.ts';
import type {ProbeClaim} from '../schema/expectation.ts';

export type Asked = {readonly url: string; readonly tally: Tally};

/** A total that is over its limit, which no wait can mend. */
export function isLost({failures = {}, maxDowntime}: ProbeClaim, {tally}: Asked): boolean {
	const mostFailures = typeof failures === 'number' ? failures : (failures.max ?? Infinity);
	return tally.failures > mostFailures || (maxDowntime !== undefined && tally.downtime > parseDuration(maxDowntime));
}

function observeProbe(claim: ProbeClaim, asked: Asked): Observation {
	const {requests, failures, downtime, last} = asked.tally;
	const figures = message('saw-probe', asked.url, failures, requests, Math.round(downtime / 100) * 100);
	const isAsWanted = claim.up === undefined || claim.up === !last?.fault;
	return {
		holds: isAsWanted && !isLost(claim, asked) && isWithin(claim.failures ?? {}, failures),
		saw: last?.fault ? message('saw-probe-failing', figures, message('probe-fault', last.fault)) : figures,
	};
}

export const observeProbes = (claim: ProbeClaim, asked: readonly Asked[]): Observation =>
	together(asked.map((each) => observeProbe(claim, each)));
