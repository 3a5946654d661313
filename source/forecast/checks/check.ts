import type {Message} from '../../base/message.ts';
import type {Cause} from '../causes.ts';
import type {Rehearsal} from '../rehearse.ts';
import {about, type Touched} from '../touched.ts';
import type {Risk} from '../types.ts';

/** Finds one family of risks in a rehearsal. `judge.ts` lists the checks, and `words/coded/risks.ts` has their words. */
export type Check = (rehearsal: Rehearsal, touched: readonly Touched[]) => Risk[];

export type Diagnosis = readonly [Cause, Message];

function riskOf(verdict: Risk['verdict']) {
	return function ([cause, text]: Diagnosis, concern = about(''), isAssumed = false): Risk {
		return {verdict, cause, ...concern, text, isAssumed};
	};
}

export const blocked = riskOf('blocked');
export const degraded = riskOf('degraded');
export const unknown = riskOf('unknown');
