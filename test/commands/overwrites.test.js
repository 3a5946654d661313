import {readFile, symlink} from 'node:fs/promises';
import test from 'ava';
import {kubedrill} from '../support/cli.js';
import {temporaryFolder} from '../support/environment.js';

test('no output is written over a file that the command reads, by whatever name', async (t) => {
	const cwd = await temporaryFolder();
	await kubedrill(['snapshot', 'cluster.json', '--demo'], {cwd});
	await symlink('cluster.json', `${cwd}/link.json`);
	const before = await readFile(`${cwd}/cluster.json`, 'utf8');
	for (const command of ['audit --report ./cluster.json', 'audit --junit link.json', 'plan --save cluster.json']) {
		const {code, stderr} = await kubedrill([...command.split(' '), '--from', 'cluster.json'], {cwd});
		t.is(code, 2);
		t.regex(stderr, /would overwrite/v);
	}

	t.is(await readFile(`${cwd}/cluster.json`, 'utf8'), before);
});
