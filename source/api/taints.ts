import {InputError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import type {Taint, Toleration} from './objects.ts';
import {taintEffects} from './fields/common.ts';
import {checkLabelKey, checkLabelValue} from './labels.ts';

/** The taint that the control plane keeps on a cordoned node. */
export const cordonTaint: Taint = {key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule'};

const wholeNumber = /^(?:0|-?[1-9]\d*)$/;

function fitsValue({operator, value = ''}: Toleration, {value: given = ''}: Taint): boolean {
	if (operator !== 'Gt' && operator !== 'Lt') {
		return operator === 'Exists' || value === given;
	}

	const areNumbers = wholeNumber.test(value) && wholeNumber.test(given);
	return areNumbers && (operator === 'Gt' ? BigInt(given) > BigInt(value) : BigInt(given) < BigInt(value));
}

export const tolerates = (toleration: Toleration, taint: Taint): boolean =>
	(!toleration.effect || toleration.effect === taint.effect) &&
	(!toleration.key || toleration.key === taint.key) &&
	fitsValue(toleration, taint);

export const isTolerated = (taint: Taint, tolerations: readonly Toleration[] = []): boolean =>
	tolerations.some((toleration) => tolerates(toleration, taint));

/** How long a node's NoExecute taints let a pod stay: 0 for not at all, `Infinity` for good. */
export function toleratedSeconds(taints: readonly Taint[], tolerations: readonly Toleration[] = []): number {
	let seconds = Infinity;
	for (const taint of taints) {
		if (taint.effect === 'NoExecute') {
			const first = tolerations.find((toleration) => tolerates(toleration, taint));
			seconds = Math.min(seconds, first ? Math.max(0, first.tolerationSeconds ?? Infinity) : 0);
		}
	}

	return seconds;
}

/** A removal with no effect takes every taint of that key. */
export type TaintEdit = {readonly add: Taint} | {readonly remove: Pick<Taint, 'key' | 'value'> & Partial<Taint>};

export const formatTaint = ({key, value, effect}: Partial<Taint>): string =>
	`${key}${value ? `=${value}` : ''}${effect ? `:${effect}` : ''}`;

export const formatTaintEdit = (edit: TaintEdit): string =>
	'add' in edit ? formatTaint(edit.add) : `${formatTaint(edit.remove)}-`;

/** Reads kubectl's `key=value:Effect`, and the same or a bare key followed by `-`. */
export function parseTaintEdit(text: string): TaintEdit {
	const isRemoval = text.endsWith('-');
	const [, key = '', value, effectText] =
		/^([^=:]*)(?:=([^:]*))?(?::(.*))?$/s.exec(isRemoval ? text.slice(0, -1) : text) ?? [];
	const effect = taintEffects.find((effect) => effect === effectText);
	const named = {key: checkLabelKey(key), ...(value && {value: checkLabelValue(value)})};
	if (effect) {
		return isRemoval ? {remove: {...named, effect}} : {add: {...named, effect}};
	}

	if (isRemoval && effectText === undefined) {
		return {remove: named};
	}

	throw new InputError(message('not-a-taint', text, taintEffects));
}
