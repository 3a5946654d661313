import {InputError} from '../base/errors.ts';
import {message} from '../base/message.ts';

export type Quantities = Readonly<Record<string, string>>;

/** Amounts as the scheduler counts them: `cpu` in millicores, everything else in whole units. */
export type Resources = Readonly<Record<string, number>>;

const binarySuffixes = ['Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];
const decimalSuffixes = ['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'];
const quantityPattern = /^([+-]?(?:\d+\.?\d*|\.\d+))(?:[eE]([+-]?\d+)|([KMGTPE]i)|([numkMGTPE]?))$/;

/** The amount of `resource` that a quantity such as `0.5`, `250m` or `1Gi` stands for, rounded up. */
export function parseAmount(resource: string, quantity: string): number {
	const [, digits, exponent, binary, decimal] = quantityPattern.exec(quantity) ?? [];
	if (digits === undefined) {
		throw new InputError(message('not-a-quantity', quantity, resource));
	}

	const power = exponent === undefined ? (decimalSuffixes.indexOf(decimal ?? '') - 3) * 3 : Number(exponent);
	// Shifting the exponent in text keeps 1.1 cores at 1100m, where multiplying gives 1100.0000000000002.
	const scaled = Number(`${digits}e${power + (resource === 'cpu' ? 3 : 0)}`);
	return Math.ceil(scaled * 1024 ** (binarySuffixes.indexOf(binary ?? '') + 1));
}

export function isAmount(quantity: string): boolean {
	const amount = quantityPattern.test(quantity) ? parseAmount('', quantity) : -1;
	return amount >= 0 && Number.isFinite(amount);
}

/** The shortest exact quantity for an amount. */
export function formatAmount(resource: string, amount: number): string {
	if (resource === 'cpu') {
		return amount % 1000 === 0 ? String(amount / 1000) : `${amount}m`;
	}

	const isBytes = /memory|storage|hugepages/.test(resource) && amount > 0;
	const index = isBytes ? binarySuffixes.findLastIndex((_, index) => amount % 1024 ** (index + 1) === 0) : -1;
	return `${amount / 1024 ** (index + 1)}${binarySuffixes[index] ?? ''}`;
}

export const parseResources = (quantities: Quantities = {}): Resources =>
	Object.fromEntries(Object.entries(quantities).map(([name, quantity]) => [name, parseAmount(name, quantity)]));

export const formatResources = (resources: Resources): Quantities =>
	Object.fromEntries(Object.entries(resources).map(([name, amount]) => [name, formatAmount(name, amount)]));

function combine(all: readonly Resources[], operator: (a: number, b: number) => number): Resources {
	const total: Record<string, number> = {};
	for (const resources of all) {
		for (const name of Object.keys(resources)) {
			total[name] = operator(total[name] ?? 0, resources[name] ?? 0);
		}
	}

	return total;
}

export const sumResources = (all: readonly Resources[]): Resources => combine(all, (a, b) => a + b);
export const maxResources = (all: readonly Resources[]): Resources => combine(all, Math.max);
