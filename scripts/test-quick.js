// Runs the test files that need neither the built program nor a control plane, as their imports show.
// Arguments go to AVA; `--list` prints the files instead.
import {spawnSync} from 'node:child_process';
import {readdirSync, readFileSync} from 'node:fs';
import process from 'node:process';
import {build} from 'esbuild';

const tests = readdirSync('test', {recursive: true})
	.filter((file) => file.endsWith('.test.js'))
	.map((file) => `test/${file}`);

const {metafile} = await build({
	entryPoints: tests,
	bundle: true,
	treeShaking: false,
	platform: 'node',
	format: 'esm',
	packages: 'external',
	external: ['./source/*'],
	metafile: true,
	write: false,
	outdir: 'unwritten',
	logLevel: 'error',
});

/** Only one file finds Kubernetes' programs, and only one name leads to the bundle. */
const isSlow = (file) =>
	file === 'test/support/control-plane/binaries.js' || /import \{[^\}]*\bcliPath\b/v.test(readFileSync(file, 'utf8'));

const quick = Object.values(metafile.outputs)
	.filter(({inputs}) => !Object.keys(inputs).some((file) => isSlow(file)))
	.map(({entryPoint}) => entryPoint);

const flags = process.argv.slice(2);
if (flags.includes('--list')) {
	console.log(quick.join('\n'));
} else {
	process.exitCode = spawnSync('npx', ['ava', ...quick, ...flags], {stdio: 'inherit'}).status ?? 1;
}
