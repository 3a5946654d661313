import {writeFile} from 'node:fs/promises';
import {fileError} from '../files/text.ts';
import type {Document} from './blocks.ts';

export async function saveText(path: string | undefined, text: () => string | Promise<string>): Promise<void> {
	if (path !== undefined) {
		await writeFile(path, await text()).catch((error: unknown) => {
			throw fileError('write', path, error);
		});
	}
}

/** Writes a page if the name ends in `.html`, and Markdown otherwise. */
export const saveReport = async (path: string, documents: readonly Document[]) =>
	saveText(path, async () => {
		if (/\.html?$/i.test(path)) {
			const {htmlOf} = await import('./html.ts');
			return htmlOf(...documents);
		}

		const {markdownOf} = await import('./markdown.ts');
		return markdownOf(...documents);
	});
