import {InputError} from '../base/errors.ts';
import {message} from '../base/message.ts';

const namePattern = /^[a-z\d]([\w.-]{0,61}[a-z\d])?$/i;
const prefixPattern = /^[a-z\d]([a-z\d.-]{0,251}[a-z\d])?$/;

export function checkLabelKey(key: string): string {
	const slash = key.indexOf('/');
	if (!namePattern.test(key.slice(slash + 1)) || (slash !== -1 && !prefixPattern.test(key.slice(0, slash)))) {
		throw new InputError(message('not-a-label-key', key));
	}

	return key;
}

export function checkLabelValue(value: string): string {
	if (value !== '' && !namePattern.test(value)) {
		throw new InputError(message('not-a-label-value', value));
	}

	return value;
}

/** Without a value, the label is removed. */
export type LabelEdit = {readonly key: string; readonly value?: string};

/** Reads kubectl's `key=value` and `key-`. */
export function parseLabelEdit(text: string): LabelEdit {
	const equals = text.indexOf('=');
	if (equals !== -1) {
		return {key: checkLabelKey(text.slice(0, equals)), value: checkLabelValue(text.slice(equals + 1))};
	}

	if (!text.endsWith('-')) {
		throw new InputError(message('not-a-label', text));
	}

	return {key: checkLabelKey(text.slice(0, -1))};
}

export const formatLabelEdit = ({key, value}: LabelEdit): string =>
	value === undefined ? `${key}-` : `${key}=${value}`;
