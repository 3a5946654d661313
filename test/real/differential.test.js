// A quick slice of `npm run test:accuracy`.
import {controlPlaneOptions, tryDisruptions} from '../differential/disruption-trials.js';
import {agreementOn, podQuestions} from '../differential/figures.js';
import {prepareForPods, tryPods} from '../differential/pod-trials.js';
import {realTest} from '../support/real-test.js';

realTest('random disruptions end as forecast', controlPlaneOptions, async (t, cluster) => {
	const results = [];
	for (const seed of [2, 8, 9]) {
		results.push(...(await tryDisruptions(cluster, seed, 3, [])));
	}

	const safe = agreementOn(results, 'safe');
	t.true(safe.asked > 0);
	t.deepEqual(safe.misses, []);
	// The real scheduler's random ties may decide an ending now and then.
	const {misses} = agreementOn(results, 'counts');
	t.true(misses.length <= 1, JSON.stringify(misses));
});

realTest('no wrong safe comes of webhooks, Jobs, disks or outages', controlPlaneOptions, async (t, cluster) => {
	const features = ['webhook', 'single-attach', 'job', 'hpa', 'outage'];
	const results = [];
	for (const seed of [34, 40, 46, 49]) {
		results.push(...(await tryDisruptions(cluster, seed, 2, features)));
	}

	t.true(features.every((name) => results.some(({drawn}) => drawn.includes(name))));
	t.true(results.some(({mattered}) => mattered.includes('outage')));
	t.deepEqual(agreementOn(results, 'safe').misses, []);
});

realTest('random pods fare as the real scheduler decides', controlPlaneOptions, async (t, cluster) => {
	await prepareForPods(cluster);
	const results = [];
	for (const seed of [2, 3, 4, 9, 16]) {
		results.push(...(await tryPods(cluster, seed, 40)));
	}

	for (const [question, title, least] of podQuestions) {
		const {asked, agreed, misses} = agreementOn(results, question);
		t.true(agreed / asked >= least, `${title}: ${JSON.stringify(misses)}`);
	}
});
