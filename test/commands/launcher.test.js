import {chmodSync, existsSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import test from 'ava';
import {nodePath, spawnProgram} from '../support/cli.js';
import {folderWith} from '../support/live.js';

const launcher = fileURLToPath(new URL('../../scripts/executable/launcher.cjs', import.meta.url));
const program = "try { require('optional'); } catch {} console.log('ours');";
const assets = {contents: JSON.stringify({id: 'id', bin: 'cli.cjs', files: ['cli.cjs']}), 'package/cli.cjs': program};
const other = "console.log('not ours');".padEnd(program.length);

/** Runs the launcher in this Node, which is given the assets of an executable. */
async function launch(folder) {
	const script = `
		const assets = ${JSON.stringify(assets)};
		Object.assign(require('node:sea'), {getAsset: (name) => assets[name], getRawAsset: (name) => Buffer.from(assets[name])});
		require(${JSON.stringify(launcher)});`;
	const env = {XDG_CACHE_HOME: path.join(folder, 'cache'), TMPDIR: folder};
	const {stdout, stderr} = await spawnProgram(nodePath, ['--eval', script], {env}).exit;
	return stdout + stderr;
}

test('unpacks from several runs at once, and mends a file that was cut short', async (t) => {
	const folder = folderWith({});
	const file = path.join(folder, 'cache/kubedrill/id/cli.cjs');
	t.deepEqual(await Promise.all([launch(folder), launch(folder)]), ['ours\n', 'ours\n']);
	t.true(existsSync(file));
	writeFileSync(file, '');
	t.is(await launch(folder), 'ours\n');
});

for (const shared of ['cache', 'cache/kubedrill']) {
	test(`runs nothing that it finds when others can write to ${shared}`, async (t) => {
		const folder = folderWith({'cache/kubedrill/id/cli.cjs': other, 'node_modules/optional.js': other});
		chmodSync(path.join(folder, shared), 0o777);
		t.is(await launch(folder), 'ours\n');
	});
}
