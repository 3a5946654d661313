// Prose that YAML takes for syntax, and how to write it instead.
import {message, type Message} from '../base/message.ts';
import {plainLine} from '../base/text.ts';

const isQuoted = (text: string) => /^(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')(?:\s+#.*)?$/.test(text);

/** Quotes that were meant to enclose the text, and are closed early by one inside it, are replaced. */
export const inQuotes = (text: string): string => JSON.stringify(text.replace(/^(["'])(.*)\1$/, '$2'));

/** The entries of `{a: one, b: two}` as their writer sees them: a comma ends one only before a name and a colon. */
export const entriesMeant = (flow: string): string[][] =>
	flow
		.slice(1, -1)
		.trim()
		.split(/,\s*(?=\w+:\s|(?:en|fr) :\s)/)
		.map((entry) => /^(\w+) ?:\s+(.*)$/s.exec(entry)?.slice(1) ?? [entry]);

const isFlowSafe = (text: string) =>
	isQuoted(text) || (/^\[[^[\]]*]$|^[^"'`@%*&!|>#,[\]{}][^,[\]{}]*$/.test(text) && !/:\s|:$| #/.test(text));

export function mendFlow(flow: string): string {
	const entries = entriesMeant(flow);
	const mended = entries.map(([key, text]) => (text ? `${key}: ${isFlowSafe(text) ? text : inQuotes(text)}` : key));
	return entries.every(([, text]) => !text || isFlowSafe(text)) ? flow : `{${mended.join(', ')}}`;
}

/** Lines that replace `length` of those written. */
type Mend = {readonly text: string; readonly length: number; readonly advise: (shown: string) => Message};

const entry = /^(\s*(?:- +)*)([\w./-]+ ?: +|- +)(\S.*?)\s*$/;
const innermostFlow = /(?<!\$){(?:[^{}]|(?<=\$){\w+})*}/g;

function mendAt(lines: readonly string[], index: number): Mend | undefined {
	const [, indent = '', key = '', first] = entry.exec(lines[index] ?? '') ?? [];
	if (first === undefined || isQuoted(first) || /^(?:#|[|>][+\d-]*(?:\s+#.*)?$)/.test(first)) {
		return undefined;
	}

	if (/^\[?{\s*\w+ ?:\s/.test(first)) {
		const flow = first.replaceAll(innermostFlow, (each) => mendFlow(each));
		const advise = (shown: string) => message('yaml-quote-flow', shown);
		return flow === first ? undefined : {text: indent + key + flow, length: 1, advise};
	}

	// Text goes on over deeper lines. A deeper field is another mistake.
	const goesOn = (line = '') => line.search(/\S/) > indent.length && !/^\s*(?:[\w./-]+:(?:\s|$)|- |#)/.test(line);
	let length = 1;
	while (goesOn(lines[index + length])) {
		length++;
	}

	const value = [first, ...lines.slice(index + 1, index + length).map((line) => line.trim())].join(' ');
	// An unclosed list of names, or a template's placeholder, is not prose.
	const mark = /^(?:["'`@%*|>,\]]|[?-](?= )|\[(?=.*\].*\p{L})|\{(?=[^{].*\}.*\p{L}))/u.exec(value)?.[0];
	const isUnclosed = /^(["'])(?!.*\1)/.test(value);
	const isProse = mark ? value.includes(' ') : /^[^[{].*:(?:\s|$)/.test(value);
	const advise = (shown: string) =>
		mark ? message('yaml-quote-start', mark, shown) : message('yaml-quote-colon', shown);
	return isProse ? {text: indent + key + inQuotes(isUnclosed ? value.slice(1) : value), length, advise} : undefined;
}

const mostLinesBack = 200;
const mostTries = 5;
const longestLine = 2000;
const mayHoldSecrets = /\bkind"?: *"?(?:Secret|Config|ConfigMap|ExecCredential)\b|^\s*(?:users|env|stringData):/m;

/**
The line at or above a syntax error that wants quotes, counted from 0, and the advice. `errorLineIn` gives the line of a
text's first error, or `Infinity`: advice is given only if it gets the parser further.
*/
export function quotingAdvice(text: string, errorLine: number, errorLineIn: (text: string) => number) {
	const lines = text.split(/\r?\n/);
	let tries = 0;
	for (let index = errorLine; index >= Math.max(0, errorLine - mostLinesBack) && tries < mostTries; index--) {
		const mend = (lines[index]?.length ?? 0) < longestLine && mendAt(lines, index);
		if (mend) {
			tries++;
			const padded = mend.text + '\n'.repeat(mend.length - 1);
			if (errorLineIn(lines.toSpliced(index, mend.length, padded).join('\n')) > errorLine) {
				const shown = mayHoldSecrets.test(text) ? mend.text.replace(/(: |(?=")).*/, '$1"…"') : mend.text;
				const column = /^\s*(?:- +)*(?:[\w./-]+ ?: +)?/.exec(mend.text)?.[0].length ?? 0;
				return {line: index, column: column + 1, hint: mend.advise(plainLine(shown).trim())};
			}
		}
	}

	return undefined;
}
