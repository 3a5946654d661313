import type {PlanOptions} from '../plan/plan.ts';
import type {RollOptions} from '../maintenance/progress.ts';
import {parseDuration} from '../base/duration.ts';
import {InputError} from '../base/errors.ts';
import type {FlagValues} from './command.ts';
import {drainFlags, drainOptionsFrom, parseInteger, yesFlags} from './flags.ts';
import {selectorFlags} from './nodes.ts';
import {flagName} from './parse.ts';

const {timeout, ...evictionFlags} = drainFlags;

/** What decides the waves, and so is fixed once a plan is saved. */
const shapingFlags = {
	...selectorFlags,
	maxParallel: {value: 'N', description: 'The most nodes in a wave (default: as many as is safe)'},
	acrossZones: {description: 'Let a wave take nodes from several zones'},
	accept: {value: 'WORKLOAD|CAUSE', isMultiple: true, description: 'Admit this risk (repeatable, or a,b)'},
	...evictionFlags,
} as const;

const runningFlags = {
	exec: {value: 'CMD', description: 'Run this for each drained node, whose name is in $NODE'},
	verify: {value: 'CMD', description: 'Run this once a node is Ready again; it must succeed'},
	waitReboot: {description: 'Wait for each node to report a new boot ID'},
	deadline: {value: 'TIME', description: 'Start no wave after this: 06:00, 2h or 2030-01-31T06:00Z'},
	logs: {value: 'FOLDER', description: "Where each node's log goes (default: under ~/.local/state/kubedrill)"},
	takeOver: {description: 'Resume a plan that another user or machine began'},
} as const;

export const planFlags = {
	...shapingFlags,
	save: {value: 'FILE', description: 'Save the plan, to review and run later'},
	load: {value: 'FILE', description: 'Use a saved plan, exactly as it is'},
	report: {value: 'FILE', description: 'Also write a Markdown report'},
	run: {description: 'Carry the plan out, or resume it'},
	...runningFlags,
	soak: {value: 'DURATION', description: 'Watch each verified node for this long before uncordoning it'},
	timeout: {...timeout, description: 'For each drain, wait and command (default: 15m)'},
	...yesFlags,
} as const;

export type PlanFlags = FlagValues<typeof planFlags>;

const firstGiven = (flags: PlanFlags, among: Readonly<Record<string, unknown>>) =>
	Object.entries(flags).find(([name, value]) => name in among && value && [value].flat().length > 0)?.[0];

export function checkPlanFlags(input: readonly string[], flags: PlanFlags): void {
	const shaping = firstGiven(flags, shapingFlags);
	if (flags.load !== undefined && (shaping ?? input.length > 0)) {
		const what = shaping ? flagName(shaping) : 'Naming nodes';
		throw new InputError(`${what} would change the plan that --load runs as approved.`, 'Make a new one with --save.');
	}

	if (flags.save !== undefined && flags.run) {
		throw new InputError(
			'--save is for a plan to be reviewed before it runs.',
			'Run it afterwards with --load FILE --run.',
		);
	}
}

export const planOptionsFrom = (flags: PlanFlags): PlanOptions => ({
	drain: drainOptionsFrom({...flags, timeout: undefined}),
	accept: flags.accept.flatMap((words) => words.split(',')),
	maxParallel: parseInteger('--max-parallel', flags.maxParallel, 1),
	isAcrossZones: flags.acrossZones,
});

/** Milliseconds from now. A time of day is the next one, on this machine's clock. */
function untilDeadline(text: string): number {
	const now = new Date();
	const [, hours, minutes] = /^([01]?\d|2[0-3]):([0-5]\d)$/.exec(text) ?? [];
	if (hours !== undefined) {
		const time = new Date(now);
		time.setHours(Number(hours), Number(minutes), 0, 0);
		return time.setDate(time.getDate() + Number(time < now)) - now.getTime();
	}

	const time = /^\d{4}-\d\d-\d\d[T ]/.test(text) ? Date.parse(text) : Number.NaN;
	if (Number.isNaN(time) && /[:-]/.test(text)) {
		throw new InputError(`"${text}" is not a deadline.`, 'Write it like 06:00, 2h or 2030-01-31T06:00Z.');
	}

	return Number.isNaN(time) ? parseDuration(text) : time - now.getTime();
}

/** `deadline` is from now, since the cluster's clock is not known yet. */
export const rollOptionsFrom = ({exec, verify, waitReboot, soak, timeout, deadline, logs}: PlanFlags): RollOptions => ({
	exec,
	verify,
	waitReboot,
	soak: soak === undefined ? undefined : parseDuration(soak),
	timeout: timeout === undefined ? undefined : parseDuration(timeout) || Infinity,
	deadline: deadline === undefined ? undefined : untilDeadline(deadline),
	logFolder: logs,
});
