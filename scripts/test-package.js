// Installs the package as users do, outside the checkout, and runs it. It needs the registry, so it is not in `npm test`.
import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import {createHash} from 'node:crypto';
import {once} from 'node:events';
import {readdirSync, readFileSync, rmSync, symlinkSync} from 'node:fs';
import {createServer} from 'node:http';
import path from 'node:path';
import {fileURLToPath, pathToFileURL} from 'node:url';
import {parse} from 'yaml';
import {spawnProgram} from '../test/support/cli.js';
import {startControlPlane} from '../test/support/control-plane/index.js';
import {temporaryFolder} from '../test/support/environment.js';
import {openTerminal} from '../test/support/terminal.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const npm = (cwd, ...arguments_) =>
	execFileSync('npm', ['--loglevel=error', ...arguments_], {cwd, stdio: ['ignore', 'ignore', 'inherit']});

function pack() {
	const folder = temporaryFolder();
	npm(root, 'pack', '--pack-destination', folder);
	return path.join(folder, readdirSync(folder)[0]);
}

async function json(program, line, env) {
	const arguments_ = [...line.split(' '), '-o', 'json'];
	const {code, stdout, stderr} = await spawnProgram(program, arguments_, {cwd: temporaryFolder(), env}).exit;
	assert.equal(code, 0, stderr);
	return JSON.parse(stdout);
}

async function check(source, bin, env) {
	const program = path.join(bin, 'kubedrill');
	const {scenarios} = await json(path.join(bin, 'kubectl-drill'), 'scenarios', env);
	const {runs} = await json(program, 'run noexecute-taint drain-under-pdb priority-preemption --demo --yes', env);
	assert.deepEqual(
		runs.map(({result}) => result),
		['passed', 'passed', 'passed'],
	);

	const {stdout} = await spawnProgram(path.join(bin, 'kubectl_complete-drill'), ['forecast', 'dr'], {env}).exit;
	assert.equal(stdout, 'drain\n:4\n');

	const terminal = openTerminal([], {program, cwd: temporaryFolder(), env});
	try {
		await terminal.waitFor(/SIMULATED.*\d+ nodes/v);
	} finally {
		await terminal.close();
	}

	console.log(`✔ ${source}: lists ${scenarios.length} scenarios, runs three, completes, and opens the console`);
}

/** Probes run in a thread, which is a file of its own. */
async function checkProbes(program, env) {
	const cluster = await startControlPlane();
	const site = createServer((_, response) => response.end());
	try {
		await once(site.listen(0, '127.0.0.1'), 'listening');
		const line = `drain node-a --yes --probe http://127.0.0.1:${site.address().port}`;
		const {probes} = await json(program, line, {...cluster.env, ...env});
		assert.ok(probes[0].requests > 0);
		console.log('✔ the executable: drains a real node, and probes meanwhile');
	} finally {
		site.close();
		await cluster.stop();
	}
}

/** Does what krew would with the manifest. */
function installExecutable() {
	const [release, bin] = [temporaryFolder(), temporaryFolder()];
	npm(root, 'run', 'executable', '--', '--out', release);
	const [platform] = parse(readFileSync(path.join(release, 'drill.yaml'), 'utf8')).spec.platforms;
	const archive = fileURLToPath(platform.uri);
	assert.equal(createHash('sha256').update(readFileSync(archive)).digest('hex'), platform.sha256);
	execFileSync('tar', ['-xzf', archive, '-C', bin]);
	rmSync(release, {recursive: true});
	for (const name of ['kubectl-drill', 'kubectl_complete-drill']) {
		symlinkSync(platform.bin, path.join(bin, name));
	}

	return bin;
}

const gitUrl = `git+${pathToFileURL(root)}`;
const [global, local] = [temporaryFolder(), temporaryFolder()];
for (const [source, target] of [
	['the last commit, by git URL', gitUrl],
	['the same again, as an upgrade', gitUrl],
	['a packed file', pack()],
]) {
	npm(global, 'install', '--global', '--prefix', global, target);
	await check(source, path.join(global, 'bin'));
}

npm(local, 'install', '--prefix', local, gitUrl);
await check('the last commit, as a dependency', path.join(local, 'node_modules/.bin'));

const bin = installExecutable();
const withoutNode = {PATH: '', LANG: undefined};
await check('the executable, with no Node on the PATH', bin, withoutNode);
await check('the executable, with no home to unpack into', bin, {...withoutNode, HOME: '/dev/null'});
await checkProbes(path.join(bin, 'kubedrill'), withoutNode);
