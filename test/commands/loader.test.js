import {cpSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {cacheFile, compileProgram} from '../../source/program.ts';
import {kubedrill, nodePath, spawnProgram} from '../support/cli.js';
import {cliPath, temporaryFolder} from '../support/environment.js';

const dist = path.dirname(cliPath);

test('the build leaves a code cache that V8 accepts', (t) => {
	t.false(compileProgram(dist).script.cachedDataRejected);
});

const spoilers = {
	missing: (file) => rmSync(file),
	empty: (file) => writeFileSync(file, ''),
	'cut short': (file) => writeFileSync(file, readFileSync(file).subarray(0, 100_000)),
	'of another V8': (file) => writeFileSync(file, readFileSync(file).fill(1, 4, 8)),
};

for (const [fault, spoil] of Object.entries(spoilers)) {
	test(`a code cache that is ${fault} changes nothing`, async (t) => {
		const copy = temporaryFolder();
		cpSync(dist, copy, {recursive: true});
		spoil(path.join(copy, cacheFile));
		const result = await spawnProgram(nodePath, [path.join(copy, 'cli.js'), '--help']).exit;
		t.is(result.code, 0);
		t.deepEqual(result, await kubedrill(['--help']));
	});
}
