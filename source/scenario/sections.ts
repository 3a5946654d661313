// A handout's step numbers, and what starting at one of them leaves out.
import {uniq} from 'es-toolkit';
import {InputError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import {plainLine} from '../base/text.ts';
import type {Outline, PlannedStep} from './outline.ts';
import {chainOf} from './scope.ts';

/** `7.3` for the third step under the handout's step 7. */
export const numberOf = ({section}: PlannedStep): string | undefined =>
	section && `${section.number}.${section.position}`;

/** The index of `7` or `7.3`. Where no step has a number, that is a position. */
export function indexOfStep({steps, root}: Outline, wanted: string): number {
	const numbers = uniq(steps.flatMap(({section}) => section?.number ?? []));
	const index = steps.findIndex((step, index) =>
		numbers.length > 0 ? [wanted, `${wanted}.1`].includes(numberOf(step) ?? '') : wanted === String(index + 1),
	);
	if (index === -1) {
		const last = steps.findLast(({section}) => String(section?.number) === wanted.split('.')[0])?.section;
		const [from, to] = last ? [`${last.number}.1`, `${last.number}.${last.position}`] : ['1', String(steps.length)];
		throw new InputError(
			message('no-such-step', root.name, plainLine(wanted)),
			last || numbers.length === 0 ? message('steps-range', from, to) : message('steps-known', numbers),
		);
	}

	return index;
}

/** Whether a step can be left out on the way to another: what it does is tidied away before then, and bears on nothing. */
export function isNeedless({steps}: Outline, index: number, destination: number): boolean {
	const tidied = new Set(steps.slice(0, destination).flatMap(({scope, written}) => (written ? [] : scope)));
	const isTidied = ({scope}: PlannedStep) => chainOf(scope).some((each) => tidied.has(each));
	// Tidying does not take back a change to an object that was there before.
	const leavesObjects = (step: PlannedStep) => Boolean(step.written?.apply ?? step.written?.deploy) && !isTidied(step);
	const step = steps[index];
	return (
		step !== undefined &&
		isTidied(step) &&
		chainOf(step.scope).every(({invariants}) => invariants.length === 0) &&
		!steps.slice(0, index).some((earlier) => leavesObjects(earlier))
	);
}
