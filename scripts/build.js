import {rm} from 'node:fs/promises';
import {fileURLToPath} from 'node:url';
import {build} from 'esbuild';

const root = new URL('..', import.meta.url);

const inkPart = (name) => ({path: fileURLToPath(new URL(`source/console/ink/${name}.ts`, root))});

/** Swaps the two parts of Ink that make a full-screen frame slow. source/console/ink/ says why. */
const fasterInk = {
	name: 'faster-ink',
	setup({onResolve}) {
		const isInk = (importer) => /node_modules[\/\\](ink|widest-line)[\/\\]/v.test(importer);

		onResolve({filter: /^(\.\/output\.js|string-width)$/}, ({path, importer}) =>
			isInk(importer) ? inkPart(path === 'string-width' ? path : 'output') : undefined,
		);
	},
};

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
	plugins: [fasterInk],
	logLevel: 'warning',
});
