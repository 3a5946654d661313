// Leaves the cluster of `npm run test:night` up, at a pace that can be watched.
import process from 'node:process';
import {join} from 'shlex';
import {startNight} from '../test/night/night.js';

const {cluster, command} = await startNight(3000);
console.error(`The cluster is up. Ctrl-C stops it (process ${process.pid}). In another terminal:`);
console.log(`export KUBECONFIG=${cluster.kubeconfig} PATH=${cluster.binaries}:$PATH`);
console.log(join(['node', 'dist/cli.js', ...command]));

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
	process.on(signal, () => cluster.stop());
}
