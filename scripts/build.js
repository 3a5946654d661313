import {spawnSync} from 'node:child_process';
import {readFile, rm, writeFile} from 'node:fs/promises';
import process from 'node:process';
import {fileURLToPath, pathToFileURL} from 'node:url';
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

/** Ink's layout engine awaits its WebAssembly as it loads, which CommonJS cannot, and decodes it slowly. */
const layoutAtOnce = {
	name: 'layout-at-once',
	setup({onLoad}) {
		onLoad({filter: /yoga-layout[\/\\]dist[\/\\]src[\/\\]index\.js$/}, async ({path}) => {
			const binary = await readFile(new URL('../binaries/yoga-wasm-base64-esm.js', pathToFileURL(path)), 'utf8');
			const [, base64] = /base64,([^"]{1000,})"/v.exec(binary);
			const compiled = `new WebAssembly.Module(Buffer.from('${base64}', 'base64'))`;
			const engine = `{instantiateWasm: (imports, use) => use(new WebAssembly.Instance(${compiled}, imports))}`;
			const source = await readFile(path, 'utf8');
			return {contents: `const engine = ${engine};${source.replace('await loadYoga()', '(loadYoga(engine), engine)')}`};
		});
	},
};

/** Ink awaits React's developer tools as it loads, if DEV is set. */
const withoutDevtools = {
	name: 'without-devtools',
	setup({onLoad}) {
		onLoad({filter: /ink[\/\\]build[\/\\](ink|reconciler)\.js$/}, async ({path}) => {
			const source = await readFile(path, 'utf8');
			return {contents: source.replaceAll("process.env['DEV'] === 'true'", 'false')};
		});
	},
};

/** Merely building string-width's emoji pattern is a tenth of a launch, so it is loaded on first use. */
const lazyStringWidth = {
	name: 'lazy-string-width',
	setup({onResolve, onLoad}) {
		onResolve({filter: /^string-width$/}, ({path, namespace}) =>
			namespace === 'lazy' ? undefined : {path, namespace: 'lazy'},
		);
		onLoad({filter: /./, namespace: 'lazy'}, () => ({
			contents: "let real; export default (...given) => (real ??= require('string-width').default)(...given);",
			resolveDir: fileURLToPath(root),
		}));
	},
};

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

// Node starts CommonJS sooner than a module.
await writeFile(new URL('dist/package.json', root), '{"type": "commonjs"}\n');

// One script, which source/program.ts compiles with V8's cache. A module that is imported lazily still runs only then.
const program = await bundled({
	entryPoints: ['source/cli.ts'],
	supported: {'dynamic-import': false},
	define: {'process.env.NODE_ENV': '"production"', 'import.meta': 'importMeta'},
	banner: {js: "(function (require, importMeta) {'use strict';"},
	footer: {js: '})'},
	plugins: [fasterInk, layoutAtOnce, withoutDevtools, lazyStringWidth],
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
