import {readFile, rm} from 'node:fs/promises';
import {fileURLToPath} from 'node:url';
import {build} from 'esbuild';

const root = new URL('..', import.meta.url);

const inkPart = (name) => ({path: fileURLToPath(new URL(`source/console/ink/${name}.ts`, root))});

/** Swaps the two parts of Ink that make a full-screen frame slow. source/console/ink/ says why. */
const fasterInk = {
	name: 'faster-ink',
	setup({onResolve, onEnd}) {
		const unswapped = new Set(['output', 'string-width']);

		onResolve({filter: /^(\.\/output\.js|string-width)$/}, ({path, importer}) => {
			if (/node_modules[\/\\](ink|widest-line)[\/\\]/v.test(importer)) {
				const name = path === 'string-width' ? path : 'output';
				unswapped.delete(name);
				return inkPart(name);
			}
		});
		onEnd(() => ({errors: [...unswapped].map((name) => ({text: `Ink no longer imports ${name} as it did.`}))}));
	},
};

/** Given `fetch`, Ink's layout engine loads all of Node's HTTP client to decode its own embedded WebAssembly. */
const layoutWithoutFetch = {
	name: 'layout-without-fetch',
	setup({onLoad, onEnd}) {
		let isFound = false;
		onLoad({filter: /yoga-wasm-base64-esm\.js$/}, async ({path}) => {
			isFound = true;
			return {contents: `const fetch = undefined;${await readFile(path, 'utf8')}`};
		});
		onEnd(() => ({errors: isFound ? [] : [{text: 'The layout engine is no longer in the file that it was.'}]}));
	},
};

/** Merely parsing string-width's emoji pattern is a tenth of a launch, so it is a file of its own, read on first use. */
const lazyStringWidth = {
	name: 'lazy-string-width',
	setup({onResolve, onLoad}) {
		onResolve({filter: /^string-width$/}, ({path}) => ({path, namespace: 'lazy'}));
		onLoad({filter: /./, namespace: 'lazy'}, () => ({
			contents: "let real; export default (...given) => (real ??= require('./string-width.cjs').default)(...given);",
		}));
	},
};

const common = {
	absWorkingDir: fileURLToPath(root),
	bundle: true,
	minify: true,
	platform: 'node',
	target: 'node20.19',
	logLevel: 'warning',
};

await rm(new URL('dist', root), {recursive: true, force: true});

await build({...common, entryPoints: ['string-width'], outfile: 'dist/string-width.cjs'});

await build({...common, entryPoints: ['source/probes/asker.ts'], outfile: 'dist/asker.js', format: 'esm'});

await build({
	...common,
	entryPoints: ['source/cli.ts'],
	outdir: 'dist',
	splitting: true,
	format: 'esm',
	define: {'process.env.NODE_ENV': '"production"'},
	// Ink loads the first only when DEV is set.
	external: ['react-devtools-core', './string-width.cjs'],
	// The CommonJS dependencies require Node's own modules.
	banner: {
		js: "import {createRequire as makeRequire} from 'node:module'; const require = makeRequire(import.meta.url);",
	},
	plugins: [fasterInk, layoutWithoutFetch, lazyStringWidth],
});
