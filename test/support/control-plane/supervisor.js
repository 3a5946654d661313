// The process that owns a control plane and runs its kubelets. However the test process ends, even by SIGKILL,
// the channel to it closes, and this takes everything down.
import {mkdirSync, mkdtempSync, rmSync} from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import process from 'node:process';
import {Guests} from '../guests/guests.js';
import {Components} from './components.js';
import {Kubelets} from './kubelets.js';

const folder = mkdtempSync(path.join(os.tmpdir(), 'kubedrill-cluster-'));
mkdirSync(path.join(folder, 'home'));
let components;
let kubelets;

async function shutDown() {
	await Promise.all([components?.stopAll(), kubelets?.stopAll?.()]);
	rmSync(folder, {recursive: true, force: true});
	// This process leads a group of its own, so this also ends a program that was just being started.
	process.kill(-process.pid, 'SIGKILL');
}

const methods = {
	async start(options) {
		components = new Components({...options, folder});
		kubelets = options.guests && new Guests({...options.guests, binaries: options.binaries, folder});
		const [connection] = await Promise.all([components.startAll(), kubelets?.buildDisk()]);
		await kubelets?.startAll(connection);
		kubelets ??= new Kubelets(connection, options);
		return {connection, folder};
	},
	startComponent: (name) => components.start(name),
	stopComponent: (name) => components.stop(name),
	kill: (node) => kubelets.kill(node),
	revive: (node) => kubelets.revive(node),
	forward: (target) => kubelets.forward(target),
	setDelays: (delays) => kubelets.setDelays(delays),
};

process.on('message', async ({id, method, argument}) => {
	const reply = {id};
	try {
		reply.result = await methods[method](argument);
	} catch (error) {
		reply.error = error.message;
	}

	if (process.connected) {
		process.send(reply);
	}
});

process.on('uncaughtException', (error) => {
	console.error(error);
	shutDown();
});

for (const event of ['disconnect', 'SIGTERM', 'SIGINT', 'SIGHUP']) {
	process.on(event, shutDown);
}

if (!process.connected) {
	await shutDown();
}
