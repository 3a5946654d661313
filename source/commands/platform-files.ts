import path from 'node:path';
import {keepAnnotation} from '../api/read/annotations.ts';
import {InputError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import {nearestWord} from '../base/spelling.ts';
import {nameOf} from '../files/text.ts';
import {builtInPlatforms} from '../upgrade/platforms/built-in.ts';
import type {Platform} from '../upgrade/platforms/platform.ts';

async function readPlatform(file: string): Promise<Platform> {
	const {readDataFile} = await import('./data-files.ts');
	const {formatVersion, platformSchema} = await import('./platform-schema.ts');
	const [platform, ...others] = await readDataFile<Platform>(file, {
		schema: platformSchema,
		version: formatVersion,
		otherVersion: message('platform-version', formatVersion),
		seeFormat: message('platform-see-format'),
		empty: (name) => message('platform-file-count', name, 0),
	});
	if (others.length > 0) {
		throw new InputError(message('platform-file-count', nameOf(file), others.length + 1));
	}

	const {recognise, pool, drain} = platform!;
	for (const key of [recognise?.annotation ?? [], pool?.annotation ?? [], Object.keys(drain.blockers ?? {})].flat()) {
		keepAnnotation(key);
	}

	return platform!;
}

/** What `--platform` names: a built-in one, or a file. To be called before the cluster is opened. */
export async function loadPlatform(wanted: string): Promise<Platform> {
	if (wanted === '-' || wanted.includes('.') || wanted !== path.basename(wanted)) {
		return readPlatform(wanted);
	}

	const platforms = await builtInPlatforms();
	const found = platforms.find(({name}) => name === wanted.toLowerCase());
	if (!found) {
		const names = platforms.map(({name}) => name);
		throw new InputError(
			message('platform-unknown', wanted),
			message('platform-names', nearestWord(wanted, names), names),
		);
	}

	return found;
}
