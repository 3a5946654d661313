import {readdir, readFile} from 'node:fs/promises';
import {loadYaml} from '../../files/yaml.ts';
import {packageRoot} from '../../package-root.ts';
import type {Platform} from './platform.ts';

const folder = new URL('platforms/', packageRoot);

/** In order of name. A test holds the files to the schema, so that no launch has to. */
export async function builtInPlatforms(): Promise<Platform[]> {
	const files = await readdir(folder);
	const names = files.filter((file) => file.endsWith('.yaml')).map((file) => file.slice(0, -'.yaml'.length));
	return Promise.all(
		names.toSorted().map(async (name) => {
			const [platform] = loadYaml(await readFile(new URL(`${name}.yaml`, folder), 'utf8'), name);
			return platform as Platform;
		}),
	);
}
