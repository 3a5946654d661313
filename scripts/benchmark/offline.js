import {rm} from 'node:fs/promises';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import {build} from 'esbuild';
import {nodePath} from '../../test/support/cli.js';
import {temporaryFolder} from '../../test/support/environment.js';
import {writeDump} from '../../test/support/large-cluster.js';
import {keyTime, launch} from './console.js';
import {kubedrillConsole} from './consoles.js';
import {memoryOf, progress, runMeasured} from './measure.js';
import {under} from './table.js';

async function probe(folder, file, isThorough) {
	const outfile = path.join(folder, 'probe.mjs');
	await build({
		entryPoints: [fileURLToPath(new URL('probe.js', import.meta.url))],
		outfile,
		bundle: true,
		minify: true,
		format: 'esm',
		platform: 'node',
		banner: {js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);"},
	});
	const {stdout} = await runMeasured(nodePath, [outfile, file, isThorough ? 'thorough' : 'quick']);
	return JSON.parse(stdout);
}

async function drawn(file, pods) {
	const open = await kubedrillConsole.prepare(['--from', file]);
	const {terminal, counted} = await launch(kubedrillConsole, open, {size: {pods}});
	try {
		return {counted, key: await keyTime(kubedrillConsole, terminal), consoleMemory: memoryOf(terminal.pid)};
	} finally {
		await terminal.close();
	}
}

async function measure({nodes, seed, isThorough}) {
	progress(`a file of ${nodes} nodes`);
	const folder = temporaryFolder();
	const file = path.join(folder, 'cluster.json');
	try {
		await writeDump(file, {nodes, seed});
		const figures = await probe(folder, file, isThorough);
		if (figures.pods !== nodes * 30) {
			throw new Error(`Only ${figures.pods} pods were loaded.`);
		}

		return {...figures, ...(await drawn(file, figures.pods)), nodes};
	} finally {
		await rm(folder, {recursive: true});
	}
}

const described = [
	['load', 'Loading the kubectl dump', 'ms'],
	['loadMemory', 'Peak memory once loaded', 'MB'],
	['why', 'why, median', 'ms'],
	['whyWorst', 'why, slowest', 'ms'],
	['whyFirst', 'why, the first', 'ms'],
	['forecast', "One drain's forecast, median", 'ms'],
	['forecastWorst', "One drain's forecast, slowest", 'ms'],
	['forecastFirst', "One drain's forecast, the first", 'ms'],
	['audit', 'audit', 'ms'],
	['plan', 'plan', 'ms'],
	['waves', 'Waves in the plan', ''],
	['memory', 'Peak memory after all of these', 'MB'],
	['counted', 'Console: launch to every pod counted', 'ms'],
	['key', 'Console: key to screen, 95th percentile', 'ms'],
	['consoleMemory', 'Console: peak memory', 'MB'],
];

const tableOf = (figures, targets) => ({
	title: `From a file, ${figures.nodes} nodes, ${figures.pods} pods`,
	rows: described
		.filter(([key]) => key in figures)
		.map(([key, name, unit]) => ({name, unit, ours: figures[key], target: targets[key]})),
});

let large;

export async function offlineLargeSection({nodes, seed}) {
	large = await measure({nodes, seed, isThorough: true});
	return tableOf(large, {why: under(50), forecast: under(100), audit: under(10_000), plan: under(30_000)});
}

/** Times may grow in proportion to the cluster, from those of the large file if that was measured. */
export async function offlineLimitSection({limitNodes: nodes, seed, thorough}) {
	const figures = await measure({nodes, seed, isThorough: thorough});
	const scaled = large ? ['load', 'why', 'forecast', 'key'] : [];
	const targets = Object.fromEntries(scaled.map((key) => [key, under((large[key] * nodes) / large.nodes)]));
	return tableOf(figures, {...targets, memory: under(1000), consoleMemory: under(1000)});
}
