import {patiently} from '../support/guests/index.js';
import {script} from '../support/guests/web.js';
import {guestTest, json, on, preferably, start} from './support.js';

const seconds = 12;
const server = "trap 'exit 0' TERM; httpd -f -p 8080 & wait";
const readinessProbe = {tcpSocket: {port: 8080}, initialDelaySeconds: seconds, periodSeconds: 1, timeoutSeconds: 10};
const lifecycle = {preStop: {sleep: {seconds}}};

const drainOf = (node, app) => ['drain', node, '--pod-selector', `app=${app}`];

/** Resolves to the seconds from the pod's eviction until it is gone, and `replacements` are ready. */
async function timeDrain(cluster, node, app, replacements) {
	const labelSelector = `app=${app}`;
	const drain = json(cluster, ...drainOf(node, app), '--yes');
	const look = async (predicate) => predicate(await cluster.list('Pod', {labelSelector}));
	await cluster.waitFor(() => look((pods) => pods.some(({metadata}) => metadata.deletionTimestamp)), 'the eviction');
	const evictedAt = performance.now();
	await cluster.waitForPods(0, {labelSelector, fieldSelector: `spec.nodeName=${node}`}, patiently);
	await cluster.waitForPods(replacements, {labelSelector, fieldSelector: 'spec.nodeName!='}, patiently);
	const took = (performance.now() - evictedAt) / 1000;
	await drain;
	return took;
}

guestTest('drains take as long as forecast, but for a pod that ignores SIGTERM', async (t, cluster) => {
	const startedAt = performance.now();
	// The last two have nowhere to go, which leaves only their stop to be timed.
	await Promise.all([
		start(cluster, script('slow', server, {container: {readinessProbe}, ...preferably('node-a')})),
		start(cluster, script('sleeper', server, {container: {lifecycle}, ...on('node-b')})),
		start(cluster, script('deaf', 'exec sleep 86400', {terminationGracePeriodSeconds: seconds, ...on('node-b')})),
	]);
	// Emulated machines that share processors are uneven, by about as long as they take to start a pod.
	const slack = 3 + (performance.now() - startedAt) / 1000 - seconds;
	const drains = [
		['node-a', 'slow', 1],
		['node-b', 'sleeper', 0],
		['node-b', 'deaf', 0],
	];
	const forecasts = await Promise.all(drains.map(([node, app]) => json(cluster, 'forecast', ...drainOf(node, app))));
	const hurried = await json(cluster, 'forecast', ...drainOf('node-b', 'deaf'), '--timeout', '8s');
	const took = await Promise.all(drains.map((drain) => timeDrain(cluster, ...drain)));
	t.log(
		drains
			.map(([, app], index) => `${app}: forecast ${forecasts[index].seconds} s, took ${took[index].toFixed(1)} s`)
			.join('\n'),
	);

	t.true(forecasts[0].seconds >= seconds);
	t.true(Math.abs(forecasts[0].seconds - took[0]) <= slack);
	t.true(Math.abs(forecasts[1].seconds - took[1]) <= slack);
	t.true(forecasts[1].seconds >= seconds);

	// Nothing in a pod shows that it will ignore the signal. The forecast says what that would cost.
	t.true(took[2] >= seconds - 2 && took[2] <= seconds + slack);
	t.regex(forecasts[2].times.join(' '), /SIGTERM.*12s/v);
	t.true(hurried.reasons.some(({cause}) => cause === 'timeout'));
});
