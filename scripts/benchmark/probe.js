// Times the work done on a loaded file, which the commands' own times would bury under loading. offline.js bundles
// this as the program is bundled, and reads the JSON that it prints.
import process from 'node:process';
import {openCluster} from '../../source/commands/source.ts';
import {audit, drainOf} from '../../source/audit/audit.ts';
import {forecast} from '../../source/forecast/forecast.ts';
import {plan} from '../../source/plan/plan.ts';
import {explain} from '../../source/placement/explain.ts';
import {textLines} from '../../source/report/text.ts';
import {explanationBlocks} from '../../source/report/why.ts';
import {median, repeat, timed} from './timing.js';

const [file, depth] = process.argv.slice(2);
const samples = 21;
const figures = {};
const peakMemory = () => (process.resourceUsage().maxRSS * 1024) / 1e6;

/** The first call builds indexes and runs cold code, so it is reported apart. */
async function timeAcross(name, items, action) {
	const [first, ...rest] = await repeat(samples, (index) =>
		timed(() => action(items[Math.floor(((index + 0.5) * items.length) / samples)])),
	);
	Object.assign(figures, {[`${name}First`]: first, [name]: median(rest), [`${name}Worst`]: Math.max(...rest)});
}

// This sets V8's flags too, as for any command.
const cluster = await openCluster({from: [file]});
const {state, identity} = cluster;
Object.assign(figures, {load: performance.now(), loadMemory: peakMemory(), pods: state.count('Pod')});

const pods = state.all('Pod').filter(({workload}) => !workload.includes('/DaemonSet/'));
await timeAcross('why', pods, (pod) => textLines(explanationBlocks(explain(state, pod, {version: identity.version}))));
await timeAcross('forecast', state.nodes(), ({name}) => forecast(cluster, [drainOf([name])]));

if (depth === 'thorough') {
	figures.audit = await timed(() => audit(cluster));
	figures.plan = await timed(async () => {
		const {waves} = await plan(cluster);
		figures.waves = waves.length;
	});
}

figures.memory = peakMemory();
console.log(JSON.stringify(figures));
cluster.close();
