import type {Verdict} from './types.ts';

/** Worst first. */
export const verdicts: readonly Verdict[] = ['blocked', 'degraded', 'unknown', 'safe'];

type Judged = {readonly verdict: Verdict};

export const worstOf = (all: readonly Judged[]): Verdict =>
	verdicts.find((verdict) => all.some((each) => each.verdict === verdict)) ?? 'safe';

export const worstFirst = (a: Judged, b: Judged): number => verdicts.indexOf(a.verdict) - verdicts.indexOf(b.verdict);
