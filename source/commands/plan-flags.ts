import type {Build, Part} from '../api/node-build.ts';
import type {Until} from '../maintenance/upgrade.ts';
import type {PlanOptions} from '../plan/plan.ts';
import type {RollOptions} from '../maintenance/progress.ts';
import {parseDuration} from '../base/duration.ts';
import {InputError} from '../base/errors.ts';
import {parseMoment} from '../report/ticket/options.ts';
import {words} from '../words/commands/plan.ts';
import {acceptFileFlags} from './accept-flags.ts';
import type {FlagValues} from './command.ts';
import {consentFlags} from './confirm.ts';
import {drainFlags, drainOptionsFrom, parseInteger} from './flags.ts';
import {selectorFlags} from './nodes.ts';
import {flagName} from './parse.ts';
import {probeFlags, probingFrom} from './probes.ts';
import {ticketFlags} from './ticket.ts';

const {timeout, ...evictionFlags} = drainFlags;

/** What decides the waves, and so is fixed once a plan is saved. */
const shapingFlags = {
	...selectorFlags,
	maxParallel: {value: 'N', description: words.maxParallel},
	acrossZones: {description: words.acrossZones},
	accept: {value: 'WORKLOAD|CAUSE', isMultiple: true, description: words.accept},
	...acceptFileFlags,
	...evictionFlags,
} as const;

const runningFlags = {
	before: {value: 'CMD', description: words.before},
	exec: {value: 'CMD', description: words.exec},
	verify: {value: 'CMD', description: words.verify},
	gate: {value: 'CMD', description: words.gate},
	waitReboot: {description: words.waitReboot},
	waitLimit: {value: 'DURATION', description: words.waitLimit},
	deadline: {value: 'TIME', description: words.deadline},
	logs: {value: 'FOLDER', description: words.logs},
	takeOver: {description: words.takeOver},
	resume: {description: words.resume},
	...probeFlags,
} as const;

export const planFlags = {
	...shapingFlags,
	until: {value: 'PART=VERSION', isMultiple: true, description: words.until},
	save: {value: 'FILE', description: words.save},
	load: {value: 'FILE', description: words.load},
	...ticketFlags,
	run: {description: words.run},
	...runningFlags,
	soak: {value: 'DURATION', description: words.soak},
	timeout: {...timeout, description: words.timeout},
	...consentFlags,
} as const;

export type PlanFlags = FlagValues<typeof planFlags>;

const firstGiven = (flags: PlanFlags, among: Readonly<Record<string, unknown>>) =>
	Object.entries(flags).find(([name, value]) => name in among && value && [value].flat().length > 0)?.[0];

export function checkPlanFlags(input: readonly string[], flags: PlanFlags): void {
	const shaping = firstGiven(flags, shapingFlags);
	if (flags.load !== undefined && (shaping ?? input.length > 0)) {
		throw new InputError(words.changesApproved(shaping && flagName(shaping)), words.saveAnother);
	}

	if (flags.save !== undefined && flags.run) {
		throw new InputError(words.savesAndRuns, words.runAfterwards);
	}

	const running = firstGiven(flags, runningFlags);
	if (running && !flags.run) {
		throw new InputError(words.needsRun(flagName(running)), words.addRun);
	}
}

const parts = new Map<string, Part>([
	['kubelet', 'kubelet'],
	['os', 'os'],
	['os-image', 'os'],
	['kernel', 'kernel'],
]);

function buildFrom(terms: readonly string[]): Build | undefined {
	const build: Partial<Record<Part, string>> = {};
	for (const term of terms) {
		const [, name = '', value = ''] = /^([^=]*)=(.*)$/.exec(term)?.map((text) => text.trim()) ?? [];
		const part = parts.get(name.toLowerCase());
		if (!part || value === '' || (part === 'kubelet' && !/^v?\d+\.\d+([-+.][-+.\w]+)?$/.test(value))) {
			throw new InputError(words.badUntil(term), words.untilHint);
		}

		if ((build[part] ?? value) !== value) {
			throw new InputError(words.untilTwice(name));
		}

		build[part] = value;
	}

	return terms.length > 0 ? build : undefined;
}

export const planOptionsFrom = (flags: PlanFlags): PlanOptions & Until => ({
	until: buildFrom(flags.until),
	drain: drainOptionsFrom({...flags, timeout: undefined}),
	accept: flags.accept.flatMap((list) => list.split(',')),
	maxParallel: parseInteger('--max-parallel', flags.maxParallel, 1),
	isAcrossZones: flags.acrossZones,
});

function untilDeadline(text: string): number {
	const now = Date.now();
	return parseMoment(text, words.badDeadline(text), now) - now;
}

/** `deadline` is from now, since the cluster's clock is not known yet. */
export const rollOptionsFrom = ({
	before,
	gate,
	exec,
	verify,
	waitReboot,
	waitLimit,
	soak,
	timeout,
	deadline,
	...flags
}: PlanFlags): RollOptions => ({
	before,
	exec,
	verify,
	gate,
	waitReboot,
	waitLimit: waitLimit === undefined ? undefined : parseDuration(waitLimit),
	soak: soak === undefined ? undefined : parseDuration(soak),
	timeout: timeout === undefined ? undefined : parseDuration(timeout) || Infinity,
	deadline: deadline === undefined ? undefined : untilDeadline(deadline),
	probing: probingFrom(flags),
});
