import {InputError} from '../base/errors.ts';

const namePattern = /^[a-z\d]([\w.-]{0,61}[a-z\d])?$/i;
const prefixPattern = /^[a-z\d]([a-z\d.-]{0,251}[a-z\d])?$/;
const nameRule = 'Use up to 63 letters, digits, "-", "_" and ".", starting and ending with a letter or digit';

export function checkLabelKey(key: string): string {
	const slash = key.indexOf('/');
	if (!namePattern.test(key.slice(slash + 1)) || (slash !== -1 && !prefixPattern.test(key.slice(0, slash)))) {
		throw new InputError(`"${key}" is not a valid key.`, `${nameRule}, after an optional prefix like example.com/.`);
	}

	return key;
}

export function checkLabelValue(value: string): string {
	if (value !== '' && !namePattern.test(value)) {
		throw new InputError(`"${value}" is not a valid value.`, `${nameRule}.`);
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
		throw new InputError(`"${text}" is not a label.`, 'Write key=value to set one, or key- to remove it.');
	}

	return {key: checkLabelKey(text.slice(0, -1))};
}

export const formatLabelEdit = ({key, value}: LabelEdit): string =>
	value === undefined ? `${key}-` : `${key}=${value}`;
