import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {appendFileSync, closeSync, openSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {writeKubeconfig} from '../control-plane/kubeconfig.js';
import {waitFor} from '../wait-for.js';
import {buildDisk} from './disk.js';
import {run} from './packages.js';

const apiAddress = '10.0.2.100:6443';
const kubeconfigSize = 4096;

// Without randomised addresses, QEMU translates a program once rather than at each launch.
const kernelFlags =
	'console=ttyS0 quiet root=/dev/nvme0n1 ro rootwait init=/init mitigations=off nokaslr norandmaps tsc=reliable no_timer_check highres=off init_on_alloc=0 lsm=capability nowatchdog cryptomgr.notests randomize_kstack_offset=off';

const flagsFor = ({name, number, zone}, {emulator, apiPort}) =>
	[
		['-nodefaults', '-no-user-config', '-display', 'none', '-monitor', 'stdio'],
		['-L', `${emulator}/usr/share/qemu`, '-L', `${emulator}/usr/share/seabios`],
		['-accel', 'tcg,tb-size=512', '-cpu', 'qemu64', '-smp', '1', '-m', '1024'],
		['-kernel', 'vmlinuz', '-append', `${kernelFlags} NODE=${name} NUMBER=${number} ZONE=${zone}`],
		['-device', 'nvme,serial=disks'],
		['-drive', 'file=root.img,format=raw,if=none,id=root,readonly=on', '-device', 'nvme-ns,drive=root'],
		['-drive', 'file=guest.kubeconfig,format=raw,if=none,id=config,readonly=on', '-device', 'nvme-ns,drive=config'],
		// `restrict` leaves a guest no way out but this one.
		['-netdev', `user,id=net,restrict=on,ipv6=off,guestfwd=tcp:${apiAddress}-cmd:busybox nc 127.0.0.1 ${apiPort}`],
		['-device', 'virtio-net-pci,netdev=net,romfile='],
		// The console reads NAME.in and writes NAME.out.
		['-serial', `pipe:${name}`],
	].flat();

/** The machines of a cluster with real kubelets. They belong to the control plane's supervisor, and go with it. */
export class Guests {
	#running = new Map();
	#options;

	constructor(options) {
		this.#options = options;
	}

	buildDisk() {
		return buildDisk(this.#options);
	}

	async startAll(connection) {
		const {folder, machines} = this.#options;
		this.#options.apiPort = new URL(connection.server).port;
		const file = path.join(folder, 'guest.kubeconfig');
		writeKubeconfig(file, {...connection, server: `https://${apiAddress}`, serverName: 'localhost'});
		appendFileSync(file, '\n'.repeat(kubeconfigSize - readFileSync(file).length));
		await Promise.all(machines.map(({name}) => this.revive(name)));
	}

	async revive(name) {
		if (this.#running.has(name)) {
			return;
		}

		const {folder, machines, emulator, guest} = this.#options;
		const file = path.join(folder, name);
		rmSync(`${file}.in`, {force: true});
		await run('mkfifo', [`${file}.in`]);
		writeFileSync(`${file}.out`, '');
		const log = openSync(`${file}.log`, 'w');
		const machine = machines.find((each) => each.name === name);
		const child = spawn(`${emulator}/usr/bin/qemu-system-x86_64`, flagsFor(machine, this.#options), {
			cwd: folder,
			env: {
				PATH: `${guest}/bin`,
				LD_LIBRARY_PATH: `${emulator}/usr/lib/x86_64-linux-gnu:${emulator}/lib/x86_64-linux-gnu`,
				QEMU_MODULE_DIR: `${emulator}/usr/lib/x86_64-linux-gnu/qemu`,
			},
			stdio: ['pipe', log, log],
		});
		closeSync(log);
		this.#running.set(name, child);
		child.once('exit', () => this.#running.delete(name));
		await once(child, 'spawn');
		await this.#ask(name, 'info status', /VM status: running/v);
	}

	async kill(name) {
		const child = this.#running.get(name);
		if (child) {
			child.kill('SIGKILL');
			await once(child, 'exit');
		}
	}

	async stopAll() {
		await Promise.all([...this.#running.keys()].map((name) => this.kill(name)));
	}

	/** Resolves to a port on the host's loopback that leads to a pod's. */
	async forward({node, address, port}) {
		const row = new RegExp(String.raw`HOST_FORWARD\]\s+\d+\s+127\.0\.0\.1\s+(\d+)\s+${address}\s+${port}\s`, 'v');
		const [, hostPort] = await this.#ask(node, `hostfwd_add tcp:127.0.0.1:0-${address}:${port}\ninfo usernet`, row);
		return Number(hostPort);
	}

	/** Sends commands to QEMU's monitor, and resolves to the match of its answer. */
	async #ask(name, commands, answer) {
		const output = () => readFileSync(path.join(this.#options.folder, `${name}.log`), 'utf8');
		this.#running
			.get(name)
			?.stdin.on('error', () => undefined)
			.write(`${commands}\n`);
		await waitFor(
			() => !this.#running.has(name) || answer.test(output()),
			() => `QEMU to answer:\n${output().slice(-2000)}`,
		);
		if (!this.#running.has(name)) {
			throw new Error(`The QEMU of ${name} has exited:\n${output().slice(-2000)}`);
		}

		return answer.exec(output());
	}
}
