import {rm} from 'node:fs/promises';
import {fileURLToPath} from 'node:url';
import {build} from 'esbuild';

const root = new URL('..', import.meta.url);

await rm(new URL('dist', root), {recursive: true, force: true});

await build({
	absWorkingDir: fileURLToPath(root),
	entryPoints: ['source/cli.ts'],
	outdir: 'dist',
	bundle: true,
	splitting: true,
	minify: true,
	format: 'esm',
	platform: 'node',
	target: 'node20.19',
	define: {'process.env.NODE_ENV': '"production"'},
	// Ink loads this only when DEV is set.
	external: ['react-devtools-core'],
	// The CommonJS dependencies require Node's own modules.
	banner: {
		js: "import {createRequire as makeRequire} from 'node:module'; const require = makeRequire(import.meta.url);",
	},
	logLevel: 'warning',
});
