import {readFileSync} from 'node:fs';
import {parse} from 'yaml';
import {say} from '../../source/words/say.ts';
import {kubedrill} from '../support/cli.js';
import {linkBecomes, openLive} from '../support/live.js';
import {deployment, namespace, pod} from '../support/manifests.js';
import {realTest} from '../support/real-test.js';

const manual = readFileSync(new URL('../../docs/connecting.md', import.meta.url), 'utf8');
const [view, act, scenarios] = [...manual.matchAll(/```yaml\n(.*?)```/gsv)].map(([, text]) => parse(text));

/** A user who holds these roles of the manual, as they are written there. */
async function userWith(cluster, name, roles, options) {
	const applied = await cluster.apply(roles);
	return cluster.addUser(name, {rules: applied.flatMap(({rules}) => rules), ...options});
}

const rights = [
	{verb: 'patch', kind: 'Node'},
	{verb: 'create', kind: 'Pod', subresource: 'eviction', namespace: 'default'},
	{verb: 'create', kind: 'Pod', namespace: 'default'},
	{verb: 'delete', kind: 'PriorityClass'},
];

realTest('the view role sees everything and changes nothing', async (t, cluster) => {
	const user = await userWith(cluster, 'viewer', [view]);
	const live = await openLive(t, user);
	const node = {kind: 'Node', name: 'node-a'};
	t.deepEqual([...live.state.gaps], []);
	t.like(await live.fetch(node), {kind: 'Node'});
	await t.notThrowsAsync(live.events(node));
	t.deepEqual(await live.missingRights(rights), rights);

	const drain = await kubedrill(['drain', 'node-a', '--yes'], {env: user.env});
	t.is(drain.code, 3);
	t.regex(drain.stderr, /cannot patch resource "nodes".*\n.*auth can-i/v);
	const run = await kubedrill(['run', 'noexecute-taint', '--yes'], {env: user.env});
	t.is(run.code, 3);
	t.regex(run.stdout + run.stderr, /you may not .*patch nodes/v);
});

realTest('the act role drains and undoes', async (t, cluster) => {
	await cluster.apply(deployment('web', {replicas: 3}));
	const [{spec}] = await cluster.waitForPods(3);
	const before = await cluster.fingerprint();
	const user = await userWith(cluster, 'operator', [view, act]);
	const live = await openLive(t, user);
	t.deepEqual(await live.missingRights(rights), rights.slice(2));

	t.like(await kubedrill(['drain', spec.nodeName, '--yes'], {env: user.env}), {code: 0});
	t.deepEqual(await cluster.list('Pod', {fieldSelector: `spec.nodeName=${spec.nodeName}`}), []);
	t.like(await kubedrill(['undo', '--yes'], {env: user.env}), {code: 0});
	t.deepEqual(await cluster.fingerprint(), before);
});

realTest('the three roles together run a drill', async (t, cluster) => {
	const before = await cluster.fingerprint();
	const {env} = await userWith(cluster, 'trainer', [view, act, scenarios]);
	const {code, stdout, stderr} = await kubedrill(['run', 'drain-under-pdb', '--yes'], {env});
	t.is(code, 0, stdout + stderr);
	t.deepEqual(await cluster.fingerprint(), before);
});

realTest('rights in one namespace show that namespace, live, and name the rest', async (t, cluster) => {
	await cluster.apply(namespace('shop'), pod('mine', {namespace: 'shop'}), pod('theirs'));
	const user = await userWith(cluster, 'tenant', [view], {namespace: 'shop'});
	const live = await openLive(t, user);
	t.like(live.state.gaps.get('Pod'), {code: 'gap-one-namespace', facts: ['shop']});
	t.is(live.state.gaps.get('Node').code, 'gap-may-not-list');

	await cluster.apply(pod('later', {namespace: 'shop'}));
	await live.until(() => live.state.count('Pod') > 1);
	t.deepEqual(
		live.state.all('Pod').map(({key}) => key),
		['shop/mine', 'shop/later'],
	);
	t.is(live.link.status, 'current');

	const status = await kubedrill(['status'], {env: user.env});
	t.is(status.code, 0);
	t.regex(status.stdout, /shop\/Pod\/mine/v);
	t.regex(status.stderr, /Not seen.*Node/v);
	const elsewhere = await kubedrill(['status', '-n', 'default'], {env: user.env});
	t.is(elsewhere.code, 3);
	t.regex(elsewhere.stderr, /cannot list resource "pods" .* in the namespace "default"/v);
});

realTest('pods that may be listed but not watched are never shown as current', async (t, cluster) => {
	await cluster.apply(pod('solo'));
	const rules = [{apiGroups: [''], resources: ['pods'], verbs: ['list']}];
	const live = await openLive(t, await cluster.addUser('lister', {rules}));
	const {reason} = await linkBecomes(live, 'stale');
	t.regex(say(reason), /cannot watch resource "pods"/v);
	t.is(live.state.count('Pod'), 1);
});
