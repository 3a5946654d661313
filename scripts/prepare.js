// Builds the package for npm, which runs this in a checkout, before packing, and in the clone of a git URL.
//
// For a git URL, npm runs `npm install` in the clone to get what the build needs. After `npm install --global` that
// command inherits npm_config_global, so it installs no dependency, and instead replaces the package's global folder
// with a link to the clone, which is about to be deleted. This script repairs both.
import {execFileSync} from 'node:child_process';
import {existsSync, mkdirSync, realpathSync, unlinkSync} from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {fileURLToPath} from 'node:url';

const {env} = process;
const root = realpathSync(fileURLToPath(new URL('..', import.meta.url)));
const node = (...arguments_) => execFileSync(process.execPath, arguments_, {cwd: root, stdio: 'inherit'});

function unlinkClone() {
	const modules = process.platform === 'win32' ? 'node_modules' : 'lib/node_modules';
	const installed = path.join(env.npm_config_global_prefix, modules, env.npm_package_name);
	if (existsSync(installed) && realpathSync(installed) === root) {
		unlinkSync(installed);
		mkdirSync(installed);
	}
}

const isGlobal = env.npm_config_global === 'true' || env.npm_config_location === 'global';

// Only the inner command gets this from npm, which runs this script again to pack the clone.
if (env._PACOTE_NO_PREPARE_ && isGlobal) {
	unlinkClone();
} else {
	if (isGlobal && !existsSync(path.join(root, 'node_modules'))) {
		const local = ['--global=false', '--location=project', `--prefix=${root}`];
		node(env.npm_execpath, 'ci', ...local, '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund');
	}

	node('scripts/build.js');
}
