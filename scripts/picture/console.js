// Draws docs/console.svg: the real console, on a real control plane, in the middle of a drill.
import {writeFile} from 'node:fs/promises';
import {startControlPlane} from '../../test/support/control-plane/index.js';
import {sampleWorkloads} from '../../test/support/sample-workloads.js';
import {openTerminal} from '../../test/support/terminal.js';
import {toSvg} from './svg.js';

const cluster = await startControlPlane({nodes: 6, startDelay: 3000, stopDelay: 3000});
await cluster.apply(sampleWorkloads(6));
await cluster.waitForPods(28);

const terminal = openTerminal(['run', 'drain-under-pdb', '--yes'], {columns: 140, rows: 32, env: cluster.env});
try {
	await terminal.waitFor(/evicted.*→.*starting/, {timeout: 180_000});
	await writeFile(new URL('../../docs/console.svg', import.meta.url), toSvg(terminal));
} finally {
	await terminal.close();
	await cluster.stop();
}
