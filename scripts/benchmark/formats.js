import {rm} from 'node:fs/promises';
import path from 'node:path';
import {median} from 'es-toolkit';
import {kubedrill} from '../../test/support/cli.js';
import {temporaryFolder} from '../../test/support/environment.js';
import {writeDump} from '../../test/support/large-cluster.js';
import {progress} from './measure.js';
import {within} from './table.js';

async function timeStatus(file, repeats) {
	const times = [];
	while (times.length < repeats) {
		const start = performance.now();
		const {code, stderr} = await kubedrill(['status', '--from', file]);
		if (code !== 0) {
			throw new Error(stderr);
		}

		times.push(performance.now() - start);
	}

	return median(times);
}

export async function formatsSection({nodes, seed, repeats}) {
	const folder = temporaryFolder();
	const pods = nodes * 10;
	async function measure(format) {
		progress(`a dump of ${nodes} nodes in ${format}`);
		const file = path.join(folder, `cluster.${format}`);
		await writeDump(file, {nodes, pods, seed});
		return timeStatus(file, repeats);
	}

	try {
		const row = {name: 'status from YAML', unit: 'ms', ours: await measure('yaml'), theirs: await measure('json')};
		return {title: `Formats, ${nodes} nodes, ${pods} pods`, peer: 'From JSON', rows: [{...row, target: within(3)}]};
	} finally {
		await rm(folder, {recursive: true});
	}
}
