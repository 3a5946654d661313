import process from 'node:process';
import meow from 'meow';
import {quote} from 'shlex';
import {startControlPlane} from '../test/support/control-plane/index.js';
import {startGuests} from '../test/support/guests/index.js';
import {startBalancer, webServer} from '../test/support/guests/web.js';
import {budget} from '../test/support/manifests.js';
import {sampleWorkloads} from '../test/support/sample-workloads.js';

const {flags} = meow(
	`
	Runs a real control plane until it is interrupted.

	Usage
	  $ npm run cluster -- [options]

	Options
	  --nodes N           Nodes, dealt over three zones (3)
	  --containers        Real kubelets in QEMU guests of 1 GB each, with a web server to probe
	  --no-workloads      Leave the cluster empty
	  --start-delay MS    From binding a pod to its being ready, with stand-in kubelets (1000)
	  --stop-delay MS     From deleting a pod to its being gone, with stand-in kubelets (1000)
	`,
	{
		importMeta: import.meta,
		description: false,
		allowUnknownFlags: false,
		flags: {
			nodes: {type: 'number', default: 3},
			containers: {type: 'boolean', default: false},
			workloads: {type: 'boolean', default: true},
			startDelay: {type: 'number', default: 1000},
			stopDelay: {type: 'number', default: 1000},
		},
	},
);

const {containers, workloads, ...options} = flags;
const cluster = await (containers ? startGuests(options) : startControlPlane(options));
if (workloads) {
	await cluster.apply(
		containers ? [webServer('web', {replicas: 2}), budget('web', {maxUnavailable: 1})] : sampleWorkloads(flags.nodes),
	);
}

console.error(
	`Kubernetes ${cluster.version} is up with ${flags.nodes} nodes. Ctrl-C stops it (process ${process.pid}).`,
);
console.log(`export KUBECONFIG=${cluster.kubeconfig}`);
console.log(`export PATH=${cluster.binaries}:$PATH`);
if (containers) {
	const {url} = await startBalancer(cluster, 'web');
	console.log(`export WEB=${url}`);
	console.log(`export REBOOT=${quote(cluster.rebootCommand)}`);
}

const keepAlive = setInterval(() => undefined, 2 ** 30);
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
	process.on(signal, () => clearInterval(keepAlive));
}
