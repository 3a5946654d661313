import {spawn} from 'node:child_process';
import {randomInt, randomUUID} from 'node:crypto';
import {once} from 'node:events';
import {closeSync, openSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {waitFor} from '../wait-for.js';
import {connect} from './http.js';
import {writeKubeconfig} from './kubeconfig.js';

const controllers = [
	'clusterrole-aggregation',
	'daemonset',
	'deployment',
	'disruption',
	'garbagecollector',
	'job',
	'namespace',
	'nodelifecycle',
	'persistentvolume-binder',
	'podgc',
	'pv-protection',
	'pvc-protection',
	'replicaset',
	'replicationcontroller',
	'resourcequota',
	'serviceaccount',
	'statefulset',
	'taint-eviction-controller',
];

const clientFlags = [
	'--kubeconfig=kubeconfig',
	'--leader-elect=false',
	'--secure-port=0',
	'--kube-api-qps=1000',
	'--kube-api-burst=2000',
];

const flagsFor = ({port, nodeGracePeriod}) => ({
	etcd: [
		'--data-dir=etcd',
		`--listen-client-urls=http://127.0.0.1:${port + 1}`,
		`--advertise-client-urls=http://127.0.0.1:${port + 1}`,
		`--listen-peer-urls=http://127.0.0.1:${port + 2}`,
		'--unsafe-no-fsync',
		'--quota-backend-bytes=8000000000',
	],
	'kube-apiserver': [
		`--etcd-servers=http://127.0.0.1:${port + 1}`,
		`--secure-port=${port}`,
		'--bind-address=127.0.0.1',
		'--advertise-address=127.0.0.1',
		'--endpoint-reconciler-type=none',
		'--tls-cert-file=ca.crt',
		'--tls-private-key-file=ca.key',
		'--client-ca-file=ca.crt',
		'--service-account-issuer=https://kubernetes.default.svc',
		'--service-account-key-file=ca.key',
		'--service-account-signing-key-file=ca.key',
		'--token-auth-file=tokens.csv',
		'--authorization-mode=RBAC',
		'--service-cluster-ip-range=10.96.0.0/16',
		'--allow-privileged',
		// Nodes are created Ready, so waiting for their first not-ready taint to go would only cost time.
		'--disable-admission-plugins=TaintNodesByCondition',
	],
	'kube-scheduler': clientFlags,
	'kube-controller-manager': [
		...clientFlags,
		`--controllers=${controllers}`,
		...(nodeGracePeriod
			? [
					`--node-monitor-grace-period=${nodeGracePeriod}ms`,
					`--node-monitor-period=${Math.min(5000, nodeGracePeriod / 5)}ms`,
				]
			: []),
	],
});

/** The four programs of a control plane, run in one folder. */
export class Components {
	#running = new Map();
	#options;
	#flags;

	constructor(options) {
		this.#options = options;
	}

	/** Resolves to the administrator's connection. */
	async startAll() {
		const {folder, ca, key} = this.#options;
		const token = randomUUID();
		writeFileSync(path.join(folder, 'ca.crt'), ca);
		writeFileSync(path.join(folder, 'ca.key'), key);
		writeFileSync(path.join(folder, 'tokens.csv'), `${token},admin,admin,system:masters\n`);
		await this.#startStorageAndServer(token);
		writeKubeconfig(path.join(folder, 'kubeconfig'), this.connection);
		await Promise.all([this.start('kube-scheduler'), this.start('kube-controller-manager')]);
		return this.connection;
	}

	async start(name) {
		if (this.#running.has(name)) {
			return;
		}

		const {folder, binaries, flags} = this.#options;
		const logFile = path.join(folder, `${name}.log`);
		const log = openSync(logFile, 'w');
		const child = spawn(path.join(binaries, name), [...this.#flags[name], ...(flags?.[name] ?? [])], {
			cwd: folder,
			// Collecting garbage less often saves much of the CPU that starting takes.
			env: {HOME: folder, GOGC: '200'},
			stdio: ['ignore', log, log],
		});
		closeSync(log);
		this.#running.set(name, child);
		child.once('exit', () => this.#running.delete(name));
		await once(child, 'spawn');

		const output = () => readFileSync(logFile, 'utf8');
		await waitFor(
			async () => !this.#running.has(name) || this.#isReady(name, output),
			() => `${name} to start:\n${output().slice(-2000)}`,
			{timeout: 180_000},
		);
		if (!this.#running.has(name)) {
			throw new Error(`${name} exited:\n${output().slice(-2000)}`);
		}
	}

	async stop(name) {
		const child = this.#running.get(name);
		if (child) {
			child.kill('SIGKILL');
			await once(child, 'exit');
		}
	}

	async stopAll() {
		await Promise.all([...this.#running.keys()].map((name) => this.stop(name)));
	}

	async #startStorageAndServer(token) {
		for (let attempt = 1; ; attempt++) {
			// Below the ephemeral range, so that no outgoing connection takes the port while the server is stopped.
			const port = randomInt(11_000, 32_000);
			this.#flags = flagsFor({...this.#options, port});
			this.connection = {server: `https://127.0.0.1:${port}`, ca: this.#options.ca, token};
			this.api = connect(this.connection);
			try {
				await this.start('etcd');
				return await this.start('kube-apiserver');
			} catch (error) {
				if (attempt === 10 || !error.message.includes('address already in use')) {
					throw error;
				}

				await this.stopAll();
				rmSync(path.join(this.#options.folder, 'etcd'), {recursive: true, force: true});
			}
		}
	}

	async #isReady(name, output) {
		switch (name) {
			case 'etcd': {
				// Read from its own log: after a port clash, it is another etcd that would answer a request.
				return output().includes('ready to serve client requests');
			}

			case 'kube-apiserver': {
				return this.api.request('GET', '/readyz');
			}

			case 'kube-controller-manager': {
				return this.api.request('GET', '/api/v1/namespaces/default/serviceaccounts/default');
			}

			default: {
				return true;
			}
		}
	}
}
