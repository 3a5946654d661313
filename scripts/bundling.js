// What the build changes in the libraries that it bundles. It fails if one of them is no longer as expected.
import {readFile} from 'node:fs/promises';
import path from 'node:path';
import {fileURLToPath, pathToFileURL} from 'node:url';

const own = (file) => fileURLToPath(new URL(`../source/${file}`, import.meta.url));

/** Replaces text in one file of node_modules. `changesFor` gives pairs of old and new. */
const patch = (file, changesFor) => ({
	name: file,
	setup({onLoad, onEnd}) {
		let isFound = false;
		const filter = new RegExp(`node_modules/${file}$`.replaceAll('/', String.raw`[\\/]`));
		onLoad({filter}, async ({path: found}) => {
			isFound = true;
			let contents = await readFile(found, 'utf8');
			for (const [old, replacement] of await changesFor(found)) {
				if (!contents.includes(old)) {
					return {errors: [{text: `${file} no longer has: ${old}`}]};
				}

				contents = contents.replaceAll(old, () => replacement);
			}

			return {contents};
		});
		onEnd(() => ({errors: isFound ? [] : [{text: `${file} is no longer bundled.`}]}));
	},
});

/** Swaps the parts of Ink that make a full-screen frame slow. source/console/ink/ says why. */
const fasterInk = {
	name: 'faster-ink',
	setup({onResolve, onEnd}) {
		const unswapped = new Set(['output', 'line-update', 'string-width']);

		onResolve({filter: /^(\.\/(output|line-update)\.js|string-width)$/}, ({path: specifier, importer}) => {
			if (/node_modules[\/\\](ink|widest-line)[\/\\]/v.test(importer)) {
				const name = path.basename(specifier, '.js');
				unswapped.delete(name);
				return {path: own(`console/ink/${name}.ts`)};
			}
		});
		onEnd(() => ({errors: [...unswapped].map((name) => ({text: `Ink no longer imports ${name} as it did.`}))}));
	},
};

/** A frame is three writes, and each wakes the terminal. */
const oneWrite = patch('ink/build/ink.js', () => {
	const write = 'this.throttledLog(outputToRender);';
	return [[write, `this.options.stdout.cork(); try {${write}} finally {this.options.stdout.uncork();}`]];
});

/** Ink awaits React's developer tools as it loads, if DEV is set. A script cannot await. */
const withoutDevtools = patch('ink/build/reconciler.js', () => [["process.env['DEV'] === 'true'", 'false']]);

/** So does its layout engine its WebAssembly, which it also decodes slowly. */
const layoutAtOnce = patch('yoga-layout/dist/src/index.js', async (file) => {
	const binary = await readFile(new URL('../binaries/yoga-wasm-base64-esm.js', pathToFileURL(file)), 'utf8');
	const [, base64] = /base64,([^"]{1000,})"/v.exec(binary);
	const compiled = `new WebAssembly.Module(Buffer.from('${base64}', 'base64'))`;
	const engine = `{instantiateWasm: (imports, use) => use(new WebAssembly.Instance(${compiled}, imports))}`;
	return [['await loadYoga()', `(engine => (loadYoga(engine), engine))(${engine})`]];
});

/** Meow sorts a table of licences as it loads, for a `pkg` that we never read, and imports what it never uses. */
const leanMeow = patch('meow/build/dependencies.js', () => [
	['var normalizeExports = requireNormalize();', 'var normalizeExports = (...given) => requireNormalize()(...given);'],
	["import { execFile } from 'node:child_process';", 'const execFile = () => {};'],
]);

/** Large, and not needed to start: each is a file of its own, which is read when a module that imports it runs. */
export const libraries = {
	zod: 'zod',
	yaml: 'yaml',
	socks: 'socks',
	kubeconfig: '@kubernetes/client-node/dist/config.js',
	'string-width': 'string-width',
};

const librariesApart = {
	name: 'libraries-apart',
	setup({onResolve, onLoad}) {
		// The console imports this one from the start, and merely building its emoji pattern is a tenth of a launch.
		onResolve({filter: /^string-width$/}, ({namespace}) =>
			namespace === 'lazy' ? undefined : {path: 'string-width', namespace: 'lazy'},
		);
		onLoad({filter: /./, namespace: 'lazy'}, () => ({
			contents: "let real; export default (...given) => (real ??= require('string-width').default)(...given);",
		}));
		for (const [name, specifier] of Object.entries(libraries)) {
			onResolve({filter: new RegExp(`^${specifier}$`)}, () => ({path: `./libraries/${name}.js`, external: true}));
		}
	},
};

export const plugins = [fasterInk, oneWrite, withoutDevtools, layoutAtOnce, leanMeow, librariesApart];
