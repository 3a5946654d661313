import {readdirSync} from 'node:fs';
import test from 'ava';
import {build} from 'esbuild';

test('every script, the benchmark too, imports only what exists', async (t) => {
	const entryPoints = readdirSync('scripts', {recursive: true})
		.filter((file) => file.endsWith('.js'))
		.map((file) => `scripts/${file}`);
	const options = {bundle: true, platform: 'node', format: 'esm', packages: 'external', logLevel: 'silent'};
	await t.notThrowsAsync(build({...options, entryPoints, splitting: true, write: false, outdir: 'unwritten'}));
});
