import {setTimeout as delay} from 'node:timers/promises';
import {pod} from '../../test/support/manifests.js';
import {flapping, turnover, underChurn} from './churn.js';
import {k9sConsole, kubedrillConsole} from './consoles.js';
import {cpuOf, memoryOf, progress} from './measure.js';
import {startSlowLink} from './slow-link.js';
import {times, under, within} from './table.js';
import {median, percentile, repeat, sample, timed} from './timing.js';

const patience = {timeout: 300_000};
const churnRate = 200;
const laptopLink = {roundTrip: 60, megabits: 50};

const targets = {
	small: {counted: times(2), change: times(8), memory: within(1.3), idle: under(1), key: under(60), busyKey: times(1)},
	large: {
		counted: times(7),
		first: under(1000),
		change: times(100),
		memory: times(14),
		idle: under(1),
		busyKey: under(100),
	},
};

export async function launch(subject, open, cluster) {
	const start = performance.now();
	const terminal = open(cluster.env);
	const until = async (wanted) => {
		await terminal.waitFor(wanted, patience);
		return performance.now() - start;
	};

	const [first, counted] = await Promise.all([
		until(subject.firstContent),
		until((screen) => subject.podCount(screen) === cluster.size.pods),
	]);
	return {terminal, first, counted};
}

/** From asking the server to create or delete a pod to the new total on screen. */
async function changeTimes(subject, terminal, cluster) {
	const extra = pod('extra', {nodeName: 'node-0001', annotations: {'kubelet.test/state': 'pending'}});
	return repeat(8, async (index) => {
		// Spread over two seconds, the period of k9s's refresh, so that changes meet it at every phase.
		await delay(250 * (index + 1));
		const isAdding = index % 2 === 0;
		const wanted = cluster.size.pods + (isAdding ? 1 : 0);
		const shown = timed(() => terminal.waitFor((screen) => subject.podCount(screen) === wanted, patience));
		await (isAdding ? cluster.create(extra) : cluster.remove('Pod', 'extra', {gracePeriodSeconds: 0}));
		return shown;
	});
}

/** From an arrow key to the selection having moved. */
export async function keyTime(subject, terminal) {
	const samples = await repeat(100, async (index) => {
		await delay(100 + (index % 7) * 10);
		await terminal.waitFor(() => subject.selection(terminal) !== undefined, patience);
		const before = subject.selection(terminal);
		return timed(() => {
			terminal.press(subject.keys[index % 2]);
			return terminal.waitFor(() => ![before, undefined].includes(subject.selection(terminal)), patience);
		});
	});
	return percentile(samples, 95);
}

/** The median of several launches, and the last one's terminal, still open. */
async function launchTimes(subject, cluster, {repeats}) {
	const open = await subject.prepare();
	let terminal;
	const launches = await sample(repeats, async () => {
		await terminal?.close();
		const launched = await launch(subject, open, cluster);
		terminal = launched.terminal;
		return launched;
	});
	const medianOf = (key) => median(launches.map((each) => each[key]));
	return {terminal, first: medianOf('first'), counted: medianOf('counted')};
}

async function measure(subject, cluster, options) {
	progress(`${subject.name} on ${cluster.size.nodes} nodes`);
	const {terminal, first, counted} = await launchTimes(subject, cluster, options);
	try {
		const change = median(await changeTimes(subject, terminal, cluster));
		const idle = await cpuOf(terminal.pid, 10_000);
		const key = await keyTime(subject, terminal);
		const memory = memoryOf(terminal.pid);
		const busy = await underChurn(cluster, {rate: churnRate, kind: flapping}, () => keyTime(subject, terminal));
		return {
			first,
			counted,
			change,
			idle,
			key,
			memory,
			busyKey: busy.result,
			busyRate: busy.rate,
			busyMemory: memoryOf(terminal.pid),
		};
	} finally {
		await terminal.close();
	}
}

export async function consoleSection(cluster, scale, options) {
	const ours = options.ours ? await measure(kubedrillConsole, cluster, options) : {};
	const theirs = options.peers ? await measure(k9sConsole, cluster, options) : {};
	const row = (key, name, unit) => ({name, unit, ours: ours[key], theirs: theirs[key], target: targets[scale][key]});
	return {
		title: `Console, ${cluster.size.nodes} nodes, ${cluster.size.pods} pods`,
		peer: 'k9s',
		rows: [
			row('counted', 'Launch to every pod counted', 'ms'),
			row('first', 'Launch to the first nodes on screen', 'ms'),
			row('change', 'A change to the screen', 'ms'),
			row('memory', 'Peak memory', 'MB'),
			row('idle', 'CPU while nothing changes', '%'),
			row('key', 'Key to screen, 95th percentile', 'ms'),
			row('busyKey', `The same under ${churnRate} pod changes a second`, 'ms'),
			{...row('busyRate', 'Changes a second really reached', ''), isContext: true},
			row('busyMemory', 'Peak memory after those changes', 'MB'),
		],
	};
}

export async function slowLinkSection(cluster, options) {
	const link = await startSlowLink(cluster, laptopLink);
	async function launched(subject) {
		progress(`${subject.name} through a slow link`);
		const {terminal, ...figures} = await launchTimes(subject, {...cluster, env: link.env}, options);
		await terminal.close();
		return figures;
	}

	try {
		const ours = options.ours ? await launched(kubedrillConsole) : {};
		const theirs = options.peers ? await launched(k9sConsole) : {};
		const row = (key, name, target) => ({name, unit: 'ms', ours: ours[key], theirs: theirs[key], target});
		return {
			title: `Console, ${cluster.size.nodes} nodes, through ${laptopLink.roundTrip} ms and ${laptopLink.megabits} Mbit/s`,
			peer: 'k9s',
			rows: [
				row('counted', 'Launch to every pod counted', times(5)),
				row('first', 'Launch to the first nodes on screen'),
			],
		};
	} finally {
		link.close();
	}
}

/** Memory while pods come and go. Garbage makes it saw up and down, so each quarter is judged by its lowest point. */
export async function soakSection(cluster, {soakSeconds}) {
	progress(`${soakSeconds} s of churn`);
	const {terminal} = await launch(kubedrillConsole, await kubedrillConsole.prepare(), cluster);
	try {
		const {result: quarters, rate} = await underChurn(cluster, {rate: churnRate, kind: turnover}, () =>
			repeat(4, async () => {
				const samples = await repeat(20, async () => {
					await delay((soakSeconds * 1000) / 80);
					// The terminal's record of all output would itself grow without end.
					terminal.raw = '';
					return memoryOf(terminal.pid, 'VmRSS');
				});
				return Math.min(...samples);
			}),
		);
		await terminal.waitFor((screen) => kubedrillConsole.podCount(screen) === cluster.size.pods);
		return {
			title: `Soak, ${cluster.size.nodes} nodes, ${Math.round(rate)} changes a second for ${soakSeconds} s`,
			rows: [
				...quarters.map((ours, index) => ({name: `Memory in quarter ${index + 1}`, unit: 'MB', ours})),
				{name: 'Last quarter over third', unit: '×', ours: quarters[3] / quarters[2], target: under(1.1)},
			],
		};
	} finally {
		await terminal.close();
	}
}
