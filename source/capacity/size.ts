import {isAmount, parseAmount, type Resources} from '../api/quantity.ts';
import {InputError} from '../base/errors.ts';
import {message} from '../base/message.ts';

export const mostNodes = 5000;

/** Below `least`, a unit has been forgotten. */
const parts = {
	cpu: {least: 100, example: '8'},
	memory: {least: 2 ** 26, example: '32Gi'},
	pods: {least: 1, example: '110'},
};

/** Unset if nothing is given, and the machines stay as they are. */
export function parseSize(given: Readonly<Partial<Record<keyof typeof parts, string>>>): Resources | undefined {
	const amounts = Object.entries(parts).flatMap(([resource, {least, example}]) => {
		const text = given[resource as keyof typeof parts];
		if (text !== undefined && !(isAmount(text) && parseAmount(resource, text) >= least)) {
			throw new InputError(message('not-a-machine-size', resource, text, example));
		}

		return text === undefined ? [] : [[resource, parseAmount(resource, text)] as const];
	});
	return amounts.length > 0 ? Object.fromEntries(amounts) : undefined;
}

export function parseCount(text: string): number {
	if (!/^\d+$/.test(text) || Number(text) > mostNodes) {
		throw new InputError(message('not-a-node-count', text, mostNodes));
	}

	return Number(text);
}
