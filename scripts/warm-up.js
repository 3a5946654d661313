// The build's last step: uses the bundle, and saves the bytecode that V8 compiled on the way, so that no later start
// has to. build.js gives it no NODE_OPTIONS, as V8 takes a cache only under the flags that made it.
import {once} from 'node:events';
import {rmSync, writeFileSync} from 'node:fs';
import {createServer} from 'node:http';
import {createRequire} from 'node:module';
import path from 'node:path';
import process from 'node:process';
import {PassThrough, Writable} from 'node:stream';
import {fileURLToPath} from 'node:url';
import {cacheFile, compileProgram} from '../source/program.ts';

const [loader] = process.argv.slice(2);
const folder = path.dirname(fileURLToPath(loader));
const require = createRequire(loader);
const requireWithoutFlags = (id) => (id === 'node:v8' ? {...require(id), setFlagsFromString() {}} : require(id));
const {script, run} = compileProgram(folder);
const {exit} = process;

/** Runs a command in a stand-in for a terminal, and presses the next key each time that it has drawn. */
async function exercise(words, keys = []) {
	const ignore = () => stdin;
	const stdin = Object.assign(new PassThrough(), {isTTY: true, setRawMode: ignore, ref: ignore, unref: ignore});
	const screen = new Writable({
		write(text, _encoding, done) {
			if (text.includes('worker-') || text.includes('▸')) {
				setImmediate(() => stdin.write(keys.shift() ?? ''));
			}

			done();
		},
	});
	const stdout = Object.assign(screen, {isTTY: true, columns: 160, rows: 50, getColorDepth: () => 8});
	const code = await new Promise((resolve) => {
		for (const [name, value] of Object.entries({stdin, stdout, argv: ['node', 'kubedrill', ...words], exit: resolve})) {
			Object.defineProperty(process, name, {value, configurable: true});
		}

		run(requireWithoutFlags, {url: loader});
	});
	if (code !== 0) {
		throw new Error(`kubedrill ${words.join(' ')} ended with ${code}.`);
	}
}

/** Reads an empty cluster, served by this process. */
async function exerciseLive() {
	const server = createServer((_, response) => response.end('{"metadata": {"resourceVersion": "1"}, "items": []}'));
	await once(server.listen(0, '127.0.0.1'), 'listening');
	const kubeconfig = path.join(folder, 'kubeconfig');
	const clusters = [{name: 'empty', cluster: {server: `http://127.0.0.1:${server.address().port}`}}];
	writeFileSync(kubeconfig, JSON.stringify({clusters, contexts: [{name: 'empty', context: {cluster: 'empty'}}]}));
	try {
		await exercise(['status', '--kubeconfig', kubeconfig, '--context', 'empty']);
	} finally {
		rmSync(kubeconfig);
	}
}

await exerciseLive();
await exercise(['status', '--demo']);
await exercise(['--demo'], ['\u001B[C', 'q']);
writeFileSync(path.join(folder, cacheFile), script.createCachedData());
exit();
