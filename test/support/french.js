// English that was never translated reads the same in both languages, which is how these find it.

/** Runs of plain words, of two letters or more. Whatever holds a digit, a dash or a slash is a name or a flag, and ends a run. */
const phrasesOf = (text) =>
	text.match(/(?<![^\s\("«])\p{L}{2,}(?: \p{L}{2,})*(?=[,.:;?…\)"]*(?:\s|$))/gv)?.map((run) => run.split(' ')) ?? [];

const pairsOf = (text) => phrasesOf(text).flatMap((words) => words.slice(1).map((word, at) => `${words[at]} ${word}`));
const wordsOf = (text) => phrasesOf(text.toLowerCase()).flat();

function shared(english, french) {
	const known = new Set(english);
	return [...new Set(french)].filter((item) => known.has(item));
}

const withoutCommands = (text) => text.replaceAll(/\b(?:kubedrill|kubectl|kind create) [^\n"»]*/gv, '');

/** Two words in a row that both texts have, outside commands. */
export const sharedPairs = (english, french) => shared(pairsOf(english), pairsOf(withoutCommands(french)));

/** Stricter: any word of three letters or more that both have, unless `allowed` has it too. */
export function sharedWords(english, french, allowed) {
	const exempt = new Set(allowed.toLowerCase().match(/\p{L}+/gv));
	return shared(wordsOf(english), wordsOf(french)).filter((word) => word.length > 2 && !exempt.has(word));
}
