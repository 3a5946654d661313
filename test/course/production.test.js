import test from 'ava';
import {openDemo} from '../../source/simulator/demo.ts';
import {say} from '../../source/words/say.ts';
import {play, tampered} from '../scenario/support.js';
import {kubedrill} from '../support/cli.js';
import {passSimulated} from '../support/course.js';

const production = () => openDemo({pace: 'instant', variant: 'production'});

// A passage of each scenario, what replaces it, and words in the failure that must follow.
const lessons = {
	'webhook-deadlock': ['break-glass, replicas: 1', 'break-glass, replicas: 0', 'policy is back'],
	'lost-quorum': ['outage: control-2', 'outage: control-1', 'should have been refused'],
	'operator-switchover': ['    cordon: worker-4', '    cordon: worker-3', 'The primary is on another node'],
};

for (const [name, [passage, replacement, failure]] of Object.entries(lessons)) {
	test(`${name} passes on the production demo, and leaves every pod ready`, async (t) => {
		const cluster = await production();
		const readyCount = () => cluster.state.all('Pod').filter((pod) => pod.isReady && !pod.deletesAt).length;
		const before = readyCount();
		await passSimulated(name, {cluster});
		t.is(readyCount(), before);
	});

	test(`${name} fails with "${replacement.trim()}"`, async (t) => {
		const {result, reason} = await play(tampered(name, passage, replacement), {cluster: await production()});
		t.is(result, 'failed');
		t.regex(say(reason), new RegExp(failure));
	});

	test(`${name} is skipped on another cluster`, async (t) => {
		const report = await play(name, {cluster: await openDemo({pace: 'instant'})});
		t.like(report, {result: 'skipped', reason: {code: 'need-demo'}});
	});
}

test('--demo takes a name only after an equals sign', async (t) => {
	const [named, plain, spaced, wrong] = await Promise.all([
		kubedrill(['--demo=production', 'forecast', 'outage', 'control-1']),
		kubedrill(['--demo', 'forecast', 'outage', '--demo', 'worker-1']),
		kubedrill(['forecast', 'outage', '--demo', 'production']),
		kubedrill(['audit', '--demo=staging']),
	]);
	t.regex(named.stdout, /on SIMULATED demo-production\n/);
	t.regex(plain.stdout, /on SIMULATED demo\n/);
	t.regex(spaced.stderr, /production/);
	t.is(wrong.code, 2);
	t.regex(wrong.stderr, /production, true, false/);
});
