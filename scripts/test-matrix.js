// Runs the tests on the oldest supported Kubernetes, then with the built program on the newest Node.
// Arguments replace the list of test files.
import {spawnSync} from 'node:child_process';
import path from 'node:path';
import process from 'node:process';
import {installed} from '../test/support/control-plane/binaries.js';

const files = process.argv.slice(2);
const legs = [
	{
		title: 'Kubernetes 1.31',
		files: ['test/real'],
		env: {KUBEDRILL_TEST_KUBERNETES: '1.31', KUBEDRILL_TEST_BINARIES: ''},
	},
	{
		title: 'Node 24',
		files: [],
		env: {KUBEDRILL_TEST_NODE: path.join(await installed('node-24', ['nodejs=24']), 'node')},
	},
];

for (const leg of legs) {
	console.log(`\n${leg.title}`);
	// CI makes a missing control plane a failure rather than a skip.
	const env = {...process.env, ...leg.env, CI: 'true'};
	const {status} = spawnSync('npx', ['ava', ...(files.length > 0 ? files : leg.files)], {env, stdio: 'inherit'});
	process.exitCode ||= status ?? 1;
}
