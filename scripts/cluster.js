import process from 'node:process';
import meow from 'meow';
import {startControlPlane} from '../test/support/control-plane/index.js';
import {sampleWorkloads} from '../test/support/sample-workloads.js';

const {flags} = meow(
	`
	Runs a real control plane with stand-in kubelets until it is interrupted.

	Usage
	  $ npm run cluster -- [options]

	Options
	  --nodes N           Nodes, dealt over three zones (3)
	  --no-workloads      Leave the cluster empty
	  --start-delay MS    From binding a pod to its being ready (1000)
	  --stop-delay MS     From deleting a pod to its being gone (1000)
	`,
	{
		importMeta: import.meta,
		description: false,
		allowUnknownFlags: false,
		flags: {
			nodes: {type: 'number', default: 3},
			workloads: {type: 'boolean', default: true},
			startDelay: {type: 'number', default: 1000},
			stopDelay: {type: 'number', default: 1000},
		},
	},
);

const {workloads, ...options} = flags;
const cluster = await startControlPlane(options);
await cluster.apply(workloads ? sampleWorkloads(flags.nodes) : []);

console.error(
	`Kubernetes ${cluster.version} is up with ${flags.nodes} nodes. Ctrl-C stops it (process ${process.pid}).`,
);
console.log(`export KUBECONFIG=${cluster.kubeconfig}`);
console.log(`export PATH=${cluster.binaries}:$PATH`);

const keepAlive = setInterval(() => undefined, 2 ** 30);
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
	process.on(signal, () => clearInterval(keepAlive));
}
