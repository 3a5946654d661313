// What sentences share, in English and then in French.
import {once} from 'es-toolkit';
import prettyMilliseconds from 'pretty-ms';
import {join} from 'shlex';

/** The flags that reach the cluster in use. A pasted command would otherwise go to the default one. */
export const connection: {flags: readonly string[]} = {flags: []};

/** A command for a sentence to suggest: `pasteable('kubedrill undo --list')`. */
export const pasteable = (command: string): string => `${command} ${join(connection.flags)}`.trimEnd();

/** `1 pod`, `2 pods`. */
export const counted = (count: number, one: string, many = `${one}s`): string => `${count} ${count === 1 ? one : many}`;

/** `a, b, c and 4 more`. */
export const listed = (names: readonly string[], most = 5): string =>
	names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');

/** `0.4s`, `12s`, `5m 3s`. */
export const duration = (milliseconds: number): string =>
	milliseconds < 10_000 && milliseconds % 1000 > 0
		? `${(milliseconds / 1000).toFixed(1)}s`
		: prettyMilliseconds(milliseconds, {secondsDecimalDigits: 0, unitCount: 2}).replace(/^0ms$/, '0s');

export const didYouMean = (nearest: string | undefined): string | undefined => nearest && `Did you mean "${nearest}"?`;

// French.

// Made on first use, since loading a locale's data would slow every launch.
const pluralRules = once(() => new Intl.PluralRules('fr'));
const listFormat = once(() => new Intl.ListFormat('fr'));

/** The form that agrees with a count: zero takes the singular. */
export const accord = (count: number, one: string, many = `${one}s`): string =>
	pluralRules().select(count) === 'one' ? one : many;

export const compte = (count: number, one: string, many?: string): string => `${count} ${accord(count, one, many)}`;

/** `a, b et c`; `a, b et 4 autres`. */
export const liste = (names: readonly string[], most = 5): string =>
	listFormat().format([
		...names.slice(0, most),
		...(names.length > most ? [compte(names.length - most, 'autre')] : []),
	]);

const unites: Readonly<Record<string, string>> = {m: 'min', d: 'j', y: 'a'};

/** `0,4 s`, `5 min 3 s`. */
export const duree = (milliseconds: number): string =>
	duration(milliseconds)
		.replace('.', ',')
		.replaceAll(/[a-z]+/g, (unit) => ` ${unites[unit] ?? unit}`);

export const vouliezVous = (nearest: string | undefined): string | undefined =>
	nearest && `Vouliez-vous dire « ${nearest} » ?`;
