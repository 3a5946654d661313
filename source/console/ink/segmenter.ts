// eslint-disable-next-line @typescript-eslint/naming-convention -- It is a class.
const {Segmenter} = globalThis.Intl;

/** The build puts this in place of `Intl.Segmenter`. Libraries make one as they load, which reads Unicode's tables. */
export class LazySegmenter {
	#real: Intl.Segmenter | undefined;

	constructor(
		readonly locales?: Intl.LocalesArgument,
		readonly options?: Intl.SegmenterOptions,
	) {}

	segment(text: string): Intl.Segments {
		this.#real ??= new Segmenter(this.locales, this.options);
		return this.#real.segment(text);
	}
}
