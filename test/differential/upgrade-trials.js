// Forecasts the upgrade of a random pool through the command line, then carries it out on the real control plane.
import {mkdtempSync} from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {dumpOf} from '../forecast/_cluster.js';
import {kubedrill} from '../support/cli.js';
import {saved} from '../support/files.js';
import {controlPlaneOptions, watching} from './disruption-trials.js';
import {dice} from './random.js';
import {platformFileOf, randomPool} from './upgrade-pools.js';
import {upgradePool} from './upgrade-procedure.js';
import {readyCounts, witness} from './witness.js';

/** Pods keep Kubernetes' own tolerations, which outlast a reboot. */
export const upgradeOptions = {...controlPlaneOptions, flags: {...controlPlaneOptions.flags, 'kube-apiserver': []}};

const timeTolerance = 0.25;

/** A pod's slowest start after the scheduler's longest back-off. */
const recovery = 16_000;

function podCountOf({nodes, objects}) {
	const counts = objects.map(({kind, spec}) => ({Pod: 1, DaemonSet: nodes.length})[kind] ?? spec.replicas ?? 0);
	return counts.reduce((sum, count) => sum + count, 0);
}

async function build(cluster, pool) {
	await cluster.reset({nodes: pool.nodes, startDelay: 1000, stopDelay: 2000});
	await cluster.apply(pool.objects);
	await cluster.waitForPods(podCountOf(pool));
	await cluster.waitFor(async () => {
		const budgets = await cluster.list('PodDisruptionBudget');
		return budgets.every(({status}) => status.expectedPods > 0 && status.currentHealthy === status.expectedPods);
	}, 'the budgets to count every pod');
}

async function forecast(cluster, platform) {
	const {stdout, stderr} = await kubedrill(['forecast', 'upgrade', '--platform', platform, '-o', 'json'], {
		env: cluster.env,
	});
	if (!stdout) {
		throw new Error(stderr);
	}

	const {verdict, seconds, reasons} = JSON.parse(stdout);
	return {verdict, seconds, causes: [...new Set(reasons.map(({cause}) => cause))]};
}

async function carryOut(cluster, live, pool) {
	const serving = () => readyCounts(live.state.all('Pod').filter(({owner}) => owner && owner.kind !== 'DaemonSet'));
	const initial = Object.entries(serving());
	const listHarms = await witness(cluster, live, {type: 'upgrade'});
	let changedAt = Date.now();
	const stop = live.subscribe(({before, after}) => {
		changedAt = ['Pod', 'Node'].includes((before ?? after).kind) ? Date.now() : changedAt;
	});
	const outcome = await upgradePool(cluster, pool, () => changedAt);
	stop();
	const hasRecovered = () => initial.every(([workload, count]) => serving()[workload] >= count);
	await (outcome.stoppedAt ?? live.until(hasRecovered, {deadline: live.now() + recovery}));
	const harms = await listHarms();
	const finished = harms.length > 0 ? 'degraded' : 'safe';
	return {verdict: outcome.stoppedAt ? 'blocked' : finished, ...outcome, harms};
}

function keep(seed, platform, dump) {
	const folder = mkdtempSync(path.join(os.tmpdir(), `kubedrill-upgrade-${seed}-`));
	return `--platform ${saved(platform, 'platform.json', folder)} --from ${saved(dump, 'cluster.json', folder)}`;
}

/** Resolves to the comparison for one seed. If the two disagree, `files` are the flags that forecast it again. */
export async function tryUpgrade(cluster, seed) {
	const pool = randomPool(dice(`upgrades ${seed}`), seed);
	const {procedure, drawn} = pool;
	await build(cluster, pool);
	const platform = JSON.stringify(platformFileOf(procedure));
	const model = await forecast(cluster, saved(platform, 'platform.json'));
	return watching(cluster, async (live) => {
		const dump = dumpOf(live);
		const real = await carryOut(cluster, live, pool);
		// A wait without end has no length to compare.
		const error = real.ending === 'for ever' ? undefined : (model.seconds - real.seconds) / real.seconds;
		const agreements = {
			safe: model.verdict === 'safe' ? real.verdict === 'safe' : undefined,
			verdict: model.verdict === 'unknown' ? undefined : model.verdict === real.verdict,
			definite: model.verdict !== 'unknown',
			time: error === undefined ? undefined : Math.abs(error) <= timeTolerance,
		};
		const files = Object.values(agreements).includes(false) ? keep(seed, platform, dump) : undefined;
		return {seed, kind: procedure.style, action: procedure, drawn, agreements, model, real, error, files};
	});
}
