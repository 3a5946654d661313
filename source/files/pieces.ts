import {jsonPieces} from './json-pieces.ts';
import {TextWindow, type Piece} from './window.ts';

/** Cuts up a file of JSON or YAML. */
export async function* piecesOf(label: string, text: AsyncGenerator<string>): AsyncGenerator<Piece> {
	const window = new TextWindow(label, text);
	try {
		await window.find((text) => /[^\s[{]/.exec(text) ?? undefined);
		if (/^\s*(?:\[\s*)?{\s*"/.test(window.text)) {
			yield* jsonPieces(window);
		} else {
			const {yamlPieces} = await import('./yaml-pieces.ts');
			yield* yamlPieces(window);
		}
	} finally {
		await window.close();
	}
}
