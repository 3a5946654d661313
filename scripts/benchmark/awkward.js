import {rm} from 'node:fs/promises';
import path from 'node:path';
import {temporaryFolder} from '../../test/support/environment.js';
import {kubedrill} from './commands.js';
import {progress} from './measure.js';
import {shapes, writeShape} from './shapes.js';
import {within} from './table.js';
import {median, repeat} from './timing.js';

/** Lends a function that times a command on a dump of one shape. */
async function withShape(name, options, work) {
	progress(`${name}, ${options.nodes} nodes`);
	const folder = temporaryFolder();
	const file = path.join(folder, 'cluster.json');
	try {
		await writeShape(file, shapes[name], options);
		return await work(async (...command) => {
			const {time} = await kubedrill([...command, '--from', file], {exitCodes: [0, 1]});
			return time;
		});
	} finally {
		await rm(folder, {recursive: true});
	}
}

export async function shapesSection({nodes, repeats, fat, shape: chosen}) {
	const rows = [];
	for (const name of chosen.length > 0 ? chosen : Object.keys(shapes)) {
		await withShape(name, {nodes, isFat: fat}, async (time) => {
			const theirs = median(await repeat(repeats, () => time('status')));
			const {target: multiple = 6} = shapes[name];
			const target = multiple ? within(multiple) : undefined;
			for (const command of ['audit', 'plan']) {
				rows.push({name: `${name}: ${command}`, unit: 'ms', ours: await time(command), theirs, target});
			}
		});
	}

	return {title: `Shapes, ${nodes} nodes, ${nodes * 10} pods`, peer: 'status', rows};
}

const growing = [
	['audit'],
	['plan'],
	['forecast', 'outage', '--zone', 'a'],
	['forecast', 'upgrade', '--platform', 'eks'],
];

/** A command may take a fifth longer for each node in the larger cluster. */
export async function growthSection({nodes, limitNodes, fat, shape: chosen}) {
	const target = within((1.2 * limitNodes) / nodes);
	const rows = [];
	for (const name of chosen.length > 0 ? chosen : ['budgets']) {
		const timesAt = (count) =>
			withShape(name, {nodes: count, isFat: fat}, (time) => repeat(growing.length, (index) => time(...growing[index])));
		const [small, large] = [await timesAt(nodes), await timesAt(limitNodes)];
		for (const [index, command] of growing.entries()) {
			rows.push({name: `${name}: ${command.join(' ')}`, unit: 'ms', ours: large[index], theirs: small[index], target});
		}
	}

	return {title: `Growth to ${limitNodes} nodes`, peer: `${nodes} nodes`, rows};
}
