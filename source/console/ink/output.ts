import stringWidth from './string-width.ts';

type Piece = {readonly x: number; readonly width: number; readonly text: string};
type Transformer = (line: string, index: number) => string;

/**
The build gives Ink this in place of its own `Output`, the last stage of a frame.

Ink's fills a grid with an object for each character, so that boxes can overlap and clip, and that is two thirds of a
frame's cost. The console's boxes do neither, so a row is only its pieces of text from left to right.
*/
export default class Output {
	readonly #width: number;
	readonly #rows: Piece[][];

	constructor({width, height}: {readonly width: number; readonly height: number}) {
		this.#width = width;
		this.#rows = Array.from({length: height}, () => []);
	}

	write(x: number, y: number, block: string, {transformers}: {readonly transformers: readonly Transformer[]}): void {
		for (const [index, line] of block.split('\n').entries()) {
			let text = line;
			for (const transform of transformers) {
				text = transform(text, index);
			}

			this.#rows[y + index]?.push({x, width: stringWidth(line), text});
		}
	}

	get(): {output: string; height: number} {
		return {output: this.#rows.map((pieces) => this.#join(pieces)).join('\n'), height: this.#rows.length};
	}

	/** A piece that would overlap another or pass the edge is left out, so that it cannot push the rest aside. */
	#join(pieces: Piece[]): string {
		let row = '';
		let end = 0;
		for (const {x, width, text} of pieces.toSorted((a, b) => a.x - b.x)) {
			if (width > 0 && x >= end && x + width <= this.#width) {
				row += ' '.repeat(x - end) + text;
				end = x + width;
			}
		}

		return row.trimEnd();
	}
}
