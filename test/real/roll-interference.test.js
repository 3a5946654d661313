// Rolls six nodes again and again while all that can go wrong does. `npm run test:rolls` asks for 100.
import process from 'node:process';
import {setImmediate, setTimeout} from 'node:timers/promises';
import {createRandom} from '../support/large-cluster/random.js';
import {spawnKubedrill} from '../support/cli.js';
import {startGate} from '../support/command-gate.js';
import {nodesOf, populate, rest} from '../support/maintenance.js';
import {budget, daemonSet, deployment, statefulSet} from '../support/manifests.js';
import {startProxy} from '../support/proxy.js';
import {appOf} from '../support/readiness.js';
import {realTest} from '../support/real-test.js';

const rolls = Number(process.env.KUBEDRILL_TEST_ROLLS ?? 3);
const firstSeed = Number(process.env.KUBEDRILL_TEST_SEED ?? 1);
const setting = {nodes: nodesOf(6), startDelay: 100, stopDelay: 50, nodeGracePeriod: 15_000};
const names = setting.nodes.map(({name}) => name);
const mostFaults = 5;

const workloads = [
	daemonSet('agent'),
	deployment('web', {replicas: 8}),
	budget('web', {maxUnavailable: 2}),
	statefulSet('db', {replicas: 3}),
	budget('db', {maxUnavailable: 1}),
];

const progressOf = ({metadata}) =>
	Object.values(metadata.annotations ?? {})
		.join(' ')
		.match(/"key":"plan","written":"(\w+)/v)?.[1];

/** One roll, with every process that it takes to get to its end. */
class Trial {
	violations = [];
	faults = [];
	/** The nodes whose work has been on record at any time. */
	recorded = new Set();
	processes = [];
	isAway = false;

	constructor(cluster, proxy, seed) {
		Object.assign(this, {cluster, proxy, random: createRandom(seed)});
		this.mayReadLeases = this.random.chance(0.2);
	}

	start() {
		const flags = ['--run', '--yes', '--timeout', '2m', '--exec', this.gate.command];
		const run = spawnKubedrill(['plan', ...flags], {env: this.proxy.env});
		this.processes.push(run);
		return run;
	}

	happens(fault, odds) {
		return this.faults.length < mostFaults && this.random.chance(odds) && this.faults.push(fault);
	}

	kill() {
		for (const run of this.processes) {
			run.kill('SIGKILL');
		}
	}

	async outage() {
		this.isAway = true;
		this.proxy.drop();
		await setTimeout(this.random.pick([300, 1000, 2500]));
		this.isAway = false;
	}

	/** Looks at the real cluster as a command starts. Nothing uncordons a node from then on, so this has no race. */
	async onCommand(name) {
		const [node, pods] = await Promise.all([
			this.cluster.get('Node', name),
			this.cluster.list('Pod', {fieldSelector: `spec.nodeName=${name}`}),
		]);
		const wrongs = {
			open: !node.spec.unschedulable,
			occupied: pods.some((pod) => appOf(pod) !== 'agent'),
			'already recorded as done': this.recorded.has(name),
			'being worked on': this.gate.running().filter((other) => other === name).length > 1,
		};
		this.violations.push(...Object.keys(wrongs).flatMap((wrong) => (wrongs[wrong] ? `${name} was ${wrong}` : [])));
		if (this.happens('second plan', 0.05)) {
			await this.start().exit;
		} else if (this.happens('kill in a command', 0.08)) {
			this.kill();
			await setTimeout(this.random.pick([0, 500, 2000]));
		} else if (this.happens('outage as a command ends', 0.08)) {
			void this.outage();
		}
	}

	/** The node that a request is about, unless its command has been announced. */
	async openableBy({url}) {
		const pod = /pods\/([^\/]+)\/eviction/v.exec(url)?.[1];
		const evicted = pod && (await this.cluster.get('Pod', `default/${pod}`).catch(() => undefined));
		const name = evicted?.spec.nodeName ?? /nodes\/([\w\-]+)$/v.exec(url)?.[1];
		// What a process printed before it sent the request is read by now.
		await setImmediate();
		const isAnnounced = this.processes.some(({output}) => output.stderr.includes(`${name}  working`));
		const node = name && !isAnnounced && (await this.cluster.get('Node', name));
		return node && node.spec.unschedulable && name;
	}

	async onRequest(exchange) {
		const {method, url} = exchange;
		const isStep = method !== 'GET' || /nodes\/[\w\-]+$/v.test(url);
		if (url.includes('/leases/') && !this.mayReadLeases) {
			return exchange.answer(403, 'leases is forbidden');
		}

		if (isStep && !this.isAway && this.happens('outage', 0.004)) {
			void this.outage();
		}

		if (this.isAway) {
			return this.random.chance(0.5) ? exchange.loseRequest() : exchange.answer(503, 'no backend');
		}

		const openable = isStep && (await this.openableBy(exchange));
		if (openable && this.happens('uncordon', 0.03)) {
			await this.cluster.patch('Node', openable, {spec: {unschedulable: null}});
		} else if (isStep && this.happens('500', 0.008)) {
			return exchange.answer(500, 'etcdserver: leader changed');
		} else if (method !== 'GET' && this.happens('lost reply', 0.005)) {
			return exchange.loseReply();
		} else if (isStep && this.happens('kill', 0.007)) {
			this.kill();
		}

		return exchange.forward();
	}

	/** Runs the same command until one has said that it finished, and no progress is left. */
	async finish() {
		if (this.happens('two at once', 0.15)) {
			await Promise.all([this.start().exit, this.start().exit]);
		}

		const isOver = async () => {
			const nodes = await this.cluster.list('Node');
			const hasFinished = this.processes.some(({output}) => output.stdout.startsWith('Finished: 6 of 6'));
			return hasFinished && !nodes.some((node) => progressOf(node));
		};

		while (!(await isOver()) && this.processes.length < 4 * mostFaults) {
			await this.cluster.waitFor(() => !this.isAway);
			await this.start().exit;
		}

		return isOver();
	}
}

realTest(
	`in ${rolls} rolls under interference, commands run only on cordoned, empty nodes, once`,
	setting,
	async (t, cluster) => {
		await populate(cluster, workloads);
		const before = await cluster.fingerprint();
		const proxy = await startProxy(t, cluster);
		const tally = {};
		let trial;
		proxy.intercept(/^/v, (exchange) => trial.onRequest(exchange), Infinity);
		const gate = await startGate(t, (node) => trial.onCommand(node));
		const {metadata} = await cluster.request('GET', '/api/v1/nodes');
		void (async () => {
			for await (const {object} of cluster.watch('/api/v1/nodes', metadata.resourceVersion)) {
				if (['worked', 'done'].includes(progressOf(object))) {
					trial.recorded.add(object.metadata.name);
				}
			}
		})().catch(() => undefined);

		for (let seed = firstSeed; seed < firstSeed + rolls; seed++) {
			trial = Object.assign(new Trial(cluster, proxy, seed), {gate});
			const hasFinished = await trial.finish();
			const story = `Seed ${seed}: ${trial.faults.join(', ')}\n${trial.processes.map(({output}) => output.stderr + output.stdout).join('\n---\n')}`;
			t.deepEqual(trial.violations, [], story);
			t.true(hasFinished, story);
			t.deepEqual([...new Set(gate.started.splice(0))].toSorted(), names, story);
			t.deepEqual([...trial.recorded].toSorted(), names, story);
			await rest(cluster);
			t.deepEqual(await cluster.fingerprint(), before, story);
			for (const fault of trial.faults) {
				tally[fault] = (tally[fault] ?? 0) + 1;
			}
		}

		t.log(tally);
	},
);
