// Installs the package as users do, outside the checkout, and runs it. It needs the registry, so it is not in `npm test`.
import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import {readdirSync} from 'node:fs';
import path from 'node:path';
import {fileURLToPath, pathToFileURL} from 'node:url';
import {spawnProgram} from '../test/support/cli.js';
import {temporaryFolder} from '../test/support/environment.js';
import {openTerminal} from '../test/support/terminal.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const npm = (cwd, ...arguments_) =>
	execFileSync('npm', [...arguments_, '--loglevel=error'], {cwd, stdio: ['ignore', 'ignore', 'inherit']});

function pack() {
	const folder = temporaryFolder();
	npm(root, 'pack', '--pack-destination', folder);
	return path.join(folder, readdirSync(folder)[0]);
}

async function check(program) {
	const cwd = temporaryFolder();
	async function json(...arguments_) {
		const {code, stdout, stderr} = await spawnProgram(program, [...arguments_, '-o', 'json'], {cwd}).exit;
		assert.equal(code, 0, stderr);
		return JSON.parse(stdout);
	}

	const {scenarios} = await json('scenarios');
	const {runs} = await json('run', 'noexecute-taint', 'drain-under-pdb', 'priority-preemption', '--demo', '--yes');
	assert.deepEqual(
		runs.map(({result}) => result),
		['passed', 'passed', 'passed'],
	);

	const terminal = openTerminal([], {program, cwd});
	try {
		await terminal.waitFor(/SIMULATED.*\d+ nodes/v);
	} finally {
		await terminal.close();
	}

	return scenarios.length;
}

const gitUrl = `git+${pathToFileURL(root)}`;
const installations = {
	'a packed file': (folder) => npm(folder, 'install', '--global', '--prefix', folder, pack()),
	// Not global: npm then leaves out the dependencies that the build needs.
	'the last commit, by git URL': (folder) => npm(folder, 'install', '--prefix', folder, gitUrl),
};

for (const [source, install] of Object.entries(installations)) {
	const folder = temporaryFolder();
	install(folder);
	const bin = readdirSync(folder).includes('bin') ? 'bin' : 'node_modules/.bin';
	for (const name of ['kubedrill', 'kubectl-drill']) {
		const count = await check(path.join(folder, bin, name));
		console.log(`✔ ${name} from ${source}: lists ${count} scenarios, runs three, and opens the console`);
	}
}
