import type {Key} from 'ink';

/** `name` is as the key table writes it: `r`, `G`, `enter`, `ctrl+c`. `text` is what it types, if anything. */
export type Keystroke = {readonly name: string; readonly text: string};

const namedKeys: ReadonlyArray<readonly [keyof Key, string]> = [
	['upArrow', 'up'],
	['downArrow', 'down'],
	['leftArrow', 'left'],
	['rightArrow', 'right'],
	['pageUp', 'pageup'],
	['pageDown', 'pagedown'],
	['home', 'home'],
	['end', 'end'],
	['return', 'enter'],
	['escape', 'esc'],
	['tab', 'tab'],
	['backspace', 'backspace'],
	['delete', 'backspace'],
];

const namedCharacters = new Map([
	[' ', 'space'],
	['\r', 'enter'],
	['\n', 'enter'],
	['\t', 'tab'],
	['\u007F', 'backspace'],
]);

function nameOf(character: string): string {
	const code = character.codePointAt(0) ?? 0;
	return (
		namedCharacters.get(character) ?? (code > 0 && code <= 26 ? `ctrl+${String.fromCodePoint(96 + code)}` : character)
	);
}

/** Keys typed faster than they are read, as over a slow link, arrive as one input. */
export function keystrokesOf(input: string, key: Partial<Key>): Keystroke[] {
	const name = namedKeys.find(([flag]) => key[flag])?.[1];
	if (name) {
		return [{name: name === 'tab' && key.shift ? 'shift+tab' : name, text: ''}];
	}

	if (key.ctrl) {
		return [{name: `ctrl+${input}`, text: ''}];
	}

	const typed = [...input].map((character) => ({
		name: nameOf(character),
		text: /\p{Cc}/u.test(character) ? '' : character,
	}));
	// Escape, and then a key at once, reads as Alt with that key.
	return key.meta ? [{name: 'esc', text: ''}, ...typed] : typed;
}
