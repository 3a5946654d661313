/* eslint-disable ava/no-ignored-test-files -- This declares tests for the files that import it. */
import process from 'node:process';
import {isDeepStrictEqual} from 'node:util';
import test from 'ava';
import {findBinaries, NotInstalledError} from './control-plane/binaries.js';
import {startControlPlane} from './control-plane/index.js';

export {isReady, startControlPlane} from './control-plane/index.js';

let isInstalled = true;
try {
	await findBinaries();
} catch (error) {
	if (!(error instanceof NotInstalledError) || process.env.CI === 'true') {
		throw error;
	}

	isInstalled = false;
	console.error(`Skipping the tests that need a real control plane. ${error.message}`);
}

export const isAvailable = isInstalled;

let shared;

async function freshCluster({nodes, startDelay, stopDelay, ...processOptions}) {
	if (shared && isDeepStrictEqual(shared.processOptions, processOptions)) {
		await shared.cluster.reset({nodes, startDelay, stopDelay});
	} else {
		await shared?.cluster.stop();
		shared = {processOptions, cluster: await startControlPlane({nodes, startDelay, stopDelay, ...processOptions})};
	}

	return shared.cluster;
}

/**
`realTest(title, [options], async (t, cluster) => {…})` is a serial test with an empty cluster.
The tests of a file share one control plane, which is reset between them.
*/
export function realTest(title, ...rest) {
	const [implementation, options = {}] = rest.toReversed();
	const declare = isAvailable ? test.serial : test.serial.skip;
	declare(title, async (t) => implementation(t, await freshCluster(options)));
}

test.after.always('stop the control plane', () => shared?.cluster.stop());
