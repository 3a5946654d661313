import type {Acceptance} from '../audit/gate/acceptances.ts';
import {words} from '../words/commands/audit.ts';

export const acceptFileFlags = {acceptFile: {value: 'FILE', isMultiple: true, description: words.acceptFile}} as const;

export async function readAcceptFiles(paths: readonly string[]): Promise<Acceptance[]> {
	const entries: Acceptance[] = [];
	for (const path of paths) {
		const {readAcceptFile} = await import('./accept-file.ts');
		entries.push(...(await readAcceptFile(path)));
	}

	return entries;
}
