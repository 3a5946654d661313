import {rm, writeFile} from 'node:fs/promises';
import path from 'node:path';
import {temporaryFolder} from '../../test/support/environment.js';
import {writeDump} from '../../test/support/large-cluster.js';
import {deployment} from '../../test/support/manifests.js';
import {kubedrill} from './commands.js';
import {launch} from './console.js';
import {kubedrillConsole} from './consoles.js';
import {progress} from './measure.js';
import {timed} from './timing.js';

// No other section uses this seed's clusters, so nothing is tuned to them.
const seedOffset = 6;

const commandsWith = (manifest) => [
	['status'],
	['why'],
	['forecast', 'drain', 'node-0002', '--ignore-daemonsets'],
	['forecast', 'taint', 'node-0002', 'drill=on:NoExecute'],
	['forecast', 'outage', '--zone', 'a'],
	['forecast', 'apply', manifest],
	['drain', 'node-0002', '--ignore-daemonsets', '--yes'],
	['run', 'drain-under-pdb', '--yes'],
	['undo', '--list'],
	['audit'],
	['plan'],
];

/** Each key in turn, and what shows that it has been answered. */
const views = [
	['nodes', '2', /╭ Nodes/v],
	['pods', '3', /╭ Pods/v],
	['why', 'w', /Taken off it/v],
	[undefined, 'escape', /╭ Pods/v],
	['details', 'd', /│ State/v],
	[undefined, 'escape', /╭ Pods/v],
	['YAML', 'y', /apiVersion: v1/v],
	[undefined, 'escape', /╭ Pods/v],
	['workloads', '4', /╭ Workloads/v],
	['budgets', '5', /╭ Disruption budgets/v],
	['timeline', '6', /Nothing has moved yet/v],
	['map', '1', /zone a/v],
	['forecast', 'f', /SAFE|DEGRADED|BLOCKED|UNKNOWN/v],
	[undefined, 'escape', /zone a/v],
	['scenarios', 's', /╭ Scenarios/v],
];

async function viewRows(snapshot, pods) {
	const open = await kubedrillConsole.prepare(['--from', snapshot]);
	const {terminal} = await launch(kubedrillConsole, open, {size: {pods}});
	try {
		const rows = [];
		for (const [name, key, shown] of views) {
			const ours = await timed(() => Promise.all([terminal.press(key), terminal.waitFor(shown)]));
			rows.push(...(name ? [{name: `Console: ${name}`, unit: 'ms', ours}] : []));
		}

		return rows;
	} finally {
		await terminal.close();
	}
}

/** The commands and views that have no peer and no target, on a snapshot. */
export async function othersSection({nodes, pods}, {seed}) {
	progress(`other commands and views on ${nodes} nodes`);
	const folder = temporaryFolder();
	const [dump, snapshot, manifest] = ['dump', 'snapshot', 'new'].map((name) => path.join(folder, `${name}.json`));
	try {
		await writeDump(dump, {nodes, pods, seed: seed + seedOffset});
		await writeFile(manifest, JSON.stringify(deployment('new', {namespace: 'platform', replicas: 10, cpu: '100m'})));
		const saved = await kubedrill(['snapshot', snapshot, '--from', dump]);
		const rows = [{name: 'snapshot, from a kubectl dump', unit: 'ms', ours: saved.time}];
		for (const words of commandsWith(manifest)) {
			// An answer of "no" is an answer.
			const {time} = await kubedrill([...words, '--from', snapshot], {exitCodes: [0, 1]});
			rows.push({name: words.slice(0, words[0] === 'forecast' ? 2 : 1).join(' '), unit: 'ms', ours: time});
		}

		const recording = path.join(folder, 'drill.jsonl');
		const recorded = await kubedrill(['run', 'drain-under-pdb', '--yes', '--record', recording, '--from', snapshot]);
		const replayed = await kubedrill(['replay', recording]);
		rows.push(
			{name: 'run, recorded', unit: 'ms', ours: recorded.time},
			{name: 'replay', unit: 'ms', ours: replayed.time},
		);
		return {
			title: `From a snapshot, ${nodes} nodes, ${pods} pods`,
			rows: [...rows, ...(await viewRows(snapshot, pods))],
		};
	} finally {
		await rm(folder, {recursive: true});
	}
}
