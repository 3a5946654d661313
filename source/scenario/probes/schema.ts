import * as z from 'zod';
import {isFields} from '../../base/fields.ts';
import {count, duration, flag, name} from '../schema/fields.ts';

/** In a claim, every probe of the run: the scenarios' and those of `--probe`. */
export const everyProbe = 'all';

export const isOnProbes = (claim: unknown): boolean => isFields(claim) && 'probe' in claim;

export const declaredProbes = z
	.record(name, z.string())
	.optional()
	.describe('By name, http or https URLs to ask throughout the run. An empty one is left out.');

export const probeSubject = {probe: name.describe('A name under "probes", or "all" for every probe of the run')};

export const probeChecks = {
	up: flag.describe('Its latest request succeeded'),
	failures: count.optional().describe('Requests that failed since the run began'),
	maxDowntime: duration.optional().describe('The most that it may have been down since the run began'),
};
