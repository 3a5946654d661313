import test from 'ava';
import {stringify} from 'yaml';
import {kubedrill} from '../support/cli.js';
import {deployment, node, pod, priorityClass} from '../support/manifests.js';

const manifests = [
	node('node-a', {taints: ['dedie=batch:NoSchedule']}),
	node('node-b'),
	priorityClass('urgent', 1000),
	pod('batch-1', {namespace: 'shop', nodeName: 'node-b', cpu: 3}),
	pod('small-1', {namespace: 'shop', cpu: 1}),
	pod('small-2', {cpu: 1}),
	pod('web-1', {namespace: 'shop', cpu: 2, priorityClassName: 'urgent'}),
];

const why = (arguments_, objects = manifests) =>
	kubedrill(['why', ...arguments_, '--from', '-'], {input: objects.map((object) => stringify(object)).join('---\n')});

async function whyJson(arguments_, objects) {
	const {stdout} = await why([...arguments_, '-o', 'json'], objects);
	return JSON.parse(stdout).pods;
}

test('every unscheduled pod is judged alone, against the file as it is', async (t) => {
	const pods = await whyJson([]);
	t.like(pods, [
		{pod: 'default/small-2', fits: ['node-b'], message: null, preemption: null, unknown: []},
		{pod: 'shop/small-1', fits: ['node-b']},
		{
			pod: 'shop/web-1',
			nodes: [{name: 'node-a', reasons: ['taint dedie=batch:NoSchedule is not tolerated']}, {name: 'node-b'}],
			message: '0/2 nodes are available: 1 Insufficient cpu, 1 node(s) had untolerated taint(s).',
			preemption: {node: 'node-b', victims: ['shop/batch-1']},
		},
	]);
	t.deepEqual(pods[2].fits, []);
});

test('-n narrows the list, and is the namespace of a bare name', async (t) => {
	const namesOf = (pods) => pods.map(({pod}) => pod);
	t.deepEqual(namesOf(await whyJson(['-n', 'shop'])), ['shop/small-1', 'shop/web-1']);
	t.deepEqual(namesOf(await whyJson(['-n', 'shop', 'pod/batch-1', 'default/small-2'])), [
		'shop/batch-1',
		'default/small-2',
	]);
});

test('the text says what it is based on, and where else a running pod could go', async (t) => {
	const {code, stdout} = await why(['shop/batch-1']);
	t.is(code, 0);
	t.regex(stdout, /^Based on 2 nodes, 4 pods/v);
	t.regex(stdout, /shop\/batch-1 is on node-b. Taken off it, it fits no other node/v);
});

test('French changes our sentences, but neither the scheduler’s nor the JSON', async (t) => {
	const {stdout} = await why(['shop/web-1', '--lang', 'fr']);
	t.regex(stdout, /^ {2}le taint dedie=batch:NoSchedule n’est pas toléré$/mv);
	t.regex(stdout, /^0\/2 nodes are available/mv);
	t.regex(stdout, /^La préemption ferait de la place sur node-b/mv);
	t.deepEqual(await whyJson(['--lang', 'fr']), await whyJson([]));
});

test('a pod that is stuck gets a fix', async (t) => {
	const [stuck] = await whyJson([], [manifests[0], deployment('web')]);
	t.regex(stuck.fixes.flatMap(({commands}) => commands).join('\n'), /^kubectl .*dedie/mv);
});

test('a pod that does not exist is bad usage, with the likely one named', async (t) => {
	const {code, stdout, stderr} = await why(['web-1']);
	t.deepEqual([code, stdout], [2, '']);
	t.regex(stderr, /There is no pod default\/web-1.*Did you mean "shop\/web-1"/sv);
});
