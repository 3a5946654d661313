// The probes that a scenario's file declares.
import {InputError} from '../../base/errors.ts';
import {isFields} from '../../base/fields.ts';
import {message} from '../../base/message.ts';
import {parseTarget, type Target} from '../../probes/target.ts';
import {expected} from '../errors.ts';
import type {Flaw, Path} from '../schema/mistakes.ts';
import {chainOf, type Bindings, type Scope} from '../scope.ts';
import {variableFlaws} from '../step-rules.ts';
import {hasVariables} from '../variables.ts';
import {everyProbe} from './schema.ts';

export function writtenProbes({scenario: {source}}: Scope): Record<string, unknown> {
	return isFields(source.value) && isFields(source.value.probes) ? source.value.probes : {};
}

/** By name. One whose URL is empty has no target. */
export function targetsOf(scope: Scope, bindings: Bindings): Map<string, Target | undefined> {
	const texts = Object.entries(writtenProbes(scope)).map(
		([name, url]) => [name, String(bindings.fill(scope, url))] as const,
	);
	return new Map(texts.map(([name, text]) => [name, text === '' ? undefined : parseTarget(text)]));
}

function urlFlaws(url: unknown, path: Path): Flaw[] {
	try {
		if (typeof url === 'string' && url !== '' && !hasVariables(url)) {
			parseTarget(url);
		}

		return [];
	} catch (error) {
		return [{path, text: expected(error, InputError).text}];
	}
}

/** Each `probe` of an invariant or an expectation, however deep in `repeat`. */
function namesIn(value: unknown, path: Path): Array<{name: unknown; path: Path}> {
	if (Array.isArray(value)) {
		return value.flatMap((item, index) => namesIn(item, [...path, index]));
	}

	const holders = ['invariants', 'steps', 'repeat', 'expect'];
	const inner = isFields(value) ? holders.flatMap((key) => namesIn(value[key], [...path, key])) : [];
	return isFields(value) && 'probe' in value ? [{name: value.probe, path: [...path, 'probe']}] : inner;
}

/** `defined` is what has a value before the first step, since the asking begins before it. */
export function probeFlaws(scope: Scope, bindings: Bindings, defined: ReadonlySet<string>): Flaw[] {
	const written = writtenProbes(scope);
	const known = new Set([everyProbe, ...chainOf(scope).flatMap((each) => Object.keys(writtenProbes(each)))]);
	const reserved = {path: ['probes', everyProbe], text: message('probe-name-reserved'), isKey: true};
	return [
		...variableFlaws(written, ['probes'], defined),
		...Object.entries(written).flatMap(([name, url]) => urlFlaws(bindings.fill(scope, url), ['probes', name])),
		...(everyProbe in written ? [reserved] : []),
		...namesIn(scope.scenario.source.value, []).flatMap(({name, path}) => {
			const filled = bindings.fill(scope, name);
			const isUnknown = typeof filled === 'string' && !hasVariables(filled) && !known.has(filled);
			return isUnknown ? [{path, text: message('probe-unknown')}] : [];
		}),
	];
}
