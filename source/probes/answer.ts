/** Milliseconds between two requests, and for an answer. */
export const interval = 200;
export const patience = 2000;

/** Why a request failed. A number is the status that it got. */
export type Fault = 'refused' | 'reset' | 'timeout' | 'tls' | 'dns' | 'unreachable' | 'garbled' | `${number}`;

export type Answer = {
	/** When the request was sent. */
	readonly at: number;
	/** The milliseconds that it stands for: those since the request before. */
	readonly span: number;
	readonly fault: Fault | undefined;
};

export class Tally {
	requests = 0;
	failures = 0;
	/** In milliseconds. */
	downtime = 0;
	readonly faults = new Map<Fault, number>();
	last: Answer | undefined;
	/** When the latest run of good answers began. */
	upSince: number | undefined;

	get figures() {
		return {requests: this.requests, failures: this.failures, secondsDown: Math.round(this.downtime / 100) / 10};
	}

	add(answer: Answer): void {
		const {at, span, fault} = answer;
		this.requests++;
		this.last = answer;
		this.upSince = fault ? undefined : (this.upSince ?? at);
		if (fault) {
			this.failures++;
			this.downtime += span;
			this.faults.set(fault, (this.faults.get(fault) ?? 0) + 1);
		}
	}
}
