import os from 'node:os';
import process from 'node:process';
import meow from 'meow';
import {growthSection, shapesSection} from './awkward.js';
import {drainSection, rollSection, statusSection} from './commands.js';
import {consoleSection, slowLinkSection, soakSection} from './console.js';
import {formatsSection} from './formats.js';
import {progress} from './measure.js';
import {offlineLargeSection, offlineLimitSection} from './offline.js';
import {othersSection} from './others.js';
import {startPopulated} from './populate.js';
import {formatTable, isMet} from './table.js';

const {input, flags, showHelp} = meow(
	`
	Times kubedrill beside k9s and kubectl on a real control plane. Linux only.

	Usage
	  $ npm run benchmark -- [section...] [options]

	Sections (all by default; "console" or "large" selects each one with that word)
	  console-small  status-small  console-large  link-large  status-large
	  soak-large  drain  roll-4  roll-10  roll-30  offline-large  offline-limit
	  shapes  growth  formats  others-small  others-large

	Options
	  --repeats N         Runs to take the median of (3); against a peer, up to thrice as many
	  --nodes N           Of the large cluster, with 30 pods each (1000)
	  --limit-nodes N     Of the largest file (5000)
	  --thorough          Also audit and plan the largest file, which takes minutes
	  --shape NAME        Only this one of shapes.js, in shapes and growth
	  --fat               Give their pods environments and statuses
	  --roll-nodes N      (30)
	  --start-delay MS    How long pods take to be ready, in drain and roll (1000)
	  --soak-seconds N    (60)
	  --seed N            Another cluster of the same kind (1)
	  --no-peers          Only kubedrill
	  --no-ours           Only k9s and kubectl
	`,
	{
		importMeta: import.meta,
		description: false,
		allowUnknownFlags: false,
		flags: {
			repeats: {type: 'number', default: 3},
			nodes: {type: 'number', default: 1000},
			limitNodes: {type: 'number', default: 5000},
			rollNodes: {type: 'number', default: 30},
			startDelay: {type: 'number', default: 1000},
			soakSeconds: {type: 'number', default: 60},
			seed: {type: 'number', default: 1},
			shape: {type: 'string', isMultiple: true, default: []},
			fat: {type: 'boolean'},
			thorough: {type: 'boolean'},
			peers: {type: 'boolean', default: true},
			ours: {type: 'boolean', default: true},
		},
	},
);

const sizes = {small: {nodes: 3, pods: 30}, large: {nodes: flags.nodes, pods: flags.nodes * 30}};

const sections = [
	{name: 'console-small', scale: 'small', run: (cluster) => consoleSection(cluster, 'small', flags)},
	{name: 'status-small', scale: 'small', run: (cluster) => statusSection(cluster, 'small', flags)},
	{name: 'console-large', scale: 'large', run: (cluster) => consoleSection(cluster, 'large', flags)},
	{name: 'link-large', scale: 'large', run: (cluster) => slowLinkSection(cluster, flags)},
	{name: 'status-large', scale: 'large', run: (cluster) => statusSection(cluster, 'large', flags)},
	{name: 'soak-large', scale: 'large', isOursOnly: true, run: (cluster) => soakSection(cluster, flags)},
	{name: 'drain', run: () => drainSection(flags)},
	...[4, 10, 30].map((podsPerNode) => ({name: `roll-${podsPerNode}`, run: () => rollSection(podsPerNode, flags)})),
	{name: 'offline-large', isOursOnly: true, run: () => offlineLargeSection(flags)},
	{name: 'offline-limit', isOursOnly: true, run: () => offlineLimitSection(flags)},
	{name: 'shapes', isOursOnly: true, run: () => shapesSection(flags)},
	{name: 'growth', isOursOnly: true, run: () => growthSection(flags)},
	{name: 'formats', isOursOnly: true, run: () => formatsSection(flags)},
	{name: 'others-small', isOursOnly: true, run: () => othersSection(sizes.small, flags)},
	{name: 'others-large', isOursOnly: true, run: () => othersSection(sizes.large, flags)},
];

const selects = (word, {name}) => name === word || name.split('-').includes(word);
if (!input.every((word) => sections.some((section) => selects(word, section)))) {
	showHelp();
}

const chosen = sections
	.filter((section) => input.length === 0 || input.some((word) => selects(word, section)))
	.filter(({isOursOnly}) => flags.ours || !isOursOnly);

console.log(
	`${os.availableParallelism()} × ${os.cpus()[0].model}, ${Math.round(os.totalmem() / 2 ** 30)} GiB, Node ${process.version}\n`,
);

if (os.loadavg()[0] > os.availableParallelism()) {
	console.log(`This machine is busy (load ${os.loadavg()[0].toFixed(1)}), so these times mean little.\n`);
}

// Exiting, unlike dying of the signal, removes the gigabytes of temporary files.
for (const signal of ['SIGINT', 'SIGTERM']) {
	process.on(signal, () => process.exit(130));
}

const results = [];
let cluster;
for (const [index, {name, scale, run}] of chosen.entries()) {
	try {
		cluster ??= scale && (await startPopulated({...sizes[scale], seed: flags.seed}));
		const table = await run(cluster);
		results.push(...table.rows.map((row) => isMet(row)));
		console.log(`${formatTable(table)}\n`);
	} catch (error) {
		// One broken section should not cost the minutes spent on the others.
		console.log(`${name} failed: ${error.message}\n`);
		process.exitCode = 1;
	}

	if (chosen[index + 1]?.scale !== scale) {
		await cluster?.stop();
		cluster = undefined;
	}
}

const count = (result) => results.filter((each) => each === result).length;
console.log(`${count(true)} targets met, ${count(false)} missed.`);
progress(`done in ${Math.round(process.uptime())} s`);
process.exit(process.exitCode || (count(false) > 0 ? 1 : 0)); // eslint-disable-line unicorn/no-process-exit
