import {mkdtempSync, rmSync} from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import process from 'node:process';
import {fileURLToPath} from 'node:url';

export const cliPath = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

let scratch;

/** A new empty folder, removed when this process exits. */
export function temporaryFolder() {
	if (!scratch) {
		scratch = mkdtempSync(path.join(os.tmpdir(), 'kubedrill-test-'));
		process.once('exit', () => rmSync(scratch, {recursive: true, force: true}));
	}

	return mkdtempSync(scratch + path.sep);
}

/** Inherits only PATH, so that no kubeconfig, proxy or CI variable of the developer's reaches a child. */
export function safeEnvironment(overrides = {}) {
	const variables = {
		PATH: process.env.PATH,
		HOME: overrides.HOME ?? temporaryFolder(),
		LANG: 'C.UTF-8',
		...overrides,
	};
	return Object.fromEntries(Object.entries(variables).filter(([, value]) => value !== undefined));
}
