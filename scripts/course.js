import process from 'node:process';
import meow from 'meow';
import {SimulatedCluster} from '../source/simulator/index.ts';
import {openDemo} from '../source/simulator/demo.ts';
import {startControlPlane} from '../test/support/control-plane/index.js';
import {lessons, passReal, passSimulated, realLessons, restrictedFlags} from '../test/support/course.js';

const {input, flags} = meow(
	`
	Runs the course's scenarios again and again, on the demo and on real three-node control planes.

	Usage
	  $ npm run test:course -- [NAME...] [options]

	Options
	  --times N     Runs of each scenario on each (10)
	  --planes N    Control planes at once, every other one enforcing restricted pods (4)
	`,
	{
		importMeta: import.meta,
		description: false,
		allowUnknownFlags: false,
		flags: {times: {type: 'number', default: 10}, planes: {type: 'number', default: 4}},
	},
);

const results = {};

async function attempt(name, place, run) {
	results[name] ??= {};
	results[name][place] ??= 0;
	try {
		await run();
		results[name][place]++;
		console.error(`${name} passed on ${place}`);
	} catch (error) {
		process.exitCode = 1;
		console.error(`${name} FAILED on ${place}: ${error.message}`);
	}
}

const rounds = (names) =>
	Array.from({length: flags.times}, () => names.filter((name) => input.length === 0 || input.includes(name))).flat();

const unknown = input.find((name) => !lessons.includes(name));
if (unknown) {
	throw new Error(`${unknown} is not one of: ${lessons.join(', ')}`);
}

// Each seed breaks the simulated scheduler's ties in another way.
const demo = await openDemo({pace: 'instant'});
for (const [seed, name] of rounds(lessons).entries()) {
	const cluster = SimulatedCluster.copyOf(demo, {pace: 'instant', seed});
	await attempt(name, 'the demo', () => passSimulated(name, {cluster}));
}

const queue = rounds(realLessons);

// A plane is never reset, so each run meets whatever the last one left.
async function work(isRestricted) {
	const plane = await startControlPlane(isRestricted ? {flags: restrictedFlags()} : {});
	try {
		for (let name = queue.shift(); name; name = queue.shift()) {
			await attempt(name, 'a real control plane', () => passReal(name, plane));
		}
	} finally {
		await plane.stop();
	}
}

await Promise.all(Array.from({length: Math.min(flags.planes, queue.length)}, (_, index) => work(index % 2 === 0)));
console.log(`Runs that passed and left the cluster unchanged, of ${flags.times}:`);
console.table(results);
