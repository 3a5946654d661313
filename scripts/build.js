import {spawnSync} from 'node:child_process';
import {rm, writeFile} from 'node:fs/promises';
import process from 'node:process';
import {fileURLToPath} from 'node:url';
import {build} from 'esbuild';
import {libraries, plugins} from './bundling.js';

const root = new URL('..', import.meta.url);

const common = {
	absWorkingDir: fileURLToPath(root),
	bundle: true,
	minify: true,
	platform: 'node',
	format: 'cjs',
	target: 'node20.19',
	logLevel: 'warning',
};

async function bundled(options) {
	const {outputFiles} = await build({...common, ...options, write: false});
	return outputFiles[0].text;
}

/** One wide character would double the script's size in memory. esbuild leaves them in patterns, and rightly in raw text. */
const inAscii = (code) =>
	code.replaceAll(/\.raw`[^`]*`|[\u0080-\uFFFF]/g, (found) =>
		found.length > 1 ? found : String.raw`\u${found.codePointAt(0).toString(16).padStart(4, '0')}`,
	);

await rm(new URL('dist', root), {recursive: true, force: true});

await build({...common, entryPoints: {cli: 'source/loader.ts', asker: 'source/probes/asker.ts'}, outdir: 'dist'});

// Left alone, node-fetch would look for this optional package in every node_modules above dist/.
const alias = {encoding: 'data:text/javascript,'};
await build({...common, alias, entryPoints: libraries, outdir: 'dist/libraries'});

// Node starts CommonJS sooner than a module.
await writeFile(new URL('dist/package.json', root), '{"type": "commonjs"}\n');

// One script, which source/program.ts compiles with V8's cache. A module that is imported lazily still runs only then.
const program = await bundled({
	entryPoints: ['source/cli.ts'],
	supported: {'dynamic-import': false},
	define: {'process.env.NODE_ENV': '"production"', 'import.meta': 'importMeta', 'Intl.Segmenter': 'LazySegmenter'},
	banner: {js: "(function (require, importMeta) {'use strict';"},
	footer: {js: '})'},
	inject: ['source/console/ink/segmenter.ts'],
	plugins,
});
await writeFile(new URL('dist/program.js', root), inAscii(program));

const warmUp = await bundled({entryPoints: ['scripts/warm-up.js'], format: 'esm', minify: false});
const {status, stderr} = spawnSync(process.execPath, ['--input-type=module', '-', new URL('dist/cli.js', root).href], {
	input: warmUp,
	env: {LANG: 'C'},
	timeout: 120_000,
});
if (status !== 0) {
	console.warn(`The code cache could not be made, so the program will start more slowly.\n${stderr.subarray(-2000)}`);
}
