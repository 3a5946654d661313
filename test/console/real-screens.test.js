import test from 'ava';
import {paletteColour} from '../../scripts/picture/svg.js';
import {shortNodeName} from '../../source/console/looks/node-names.ts';
import {drawMap} from '../../source/console/map/draw.ts';
import {MapView} from '../../source/console/map/view.tsx';
import {borderColour, palette, shades} from '../../source/console/text/theme.ts';
import {zonesOf} from '../../source/forecast/zones.ts';
import {statusBlocks, statusOf} from '../../source/report/status.ts';
import {textLines} from '../../source/report/text.ts';
import {budget, node} from '../support/manifests.js';
import {podOn, sceneOf, texts} from '../support/scene.js';

const lesson = {width: 80, height: 8};
const panelsOf = (...parameters) => drawMap(...parameters).bands.flat();
const drawn = (scene, size = lesson, view = {}) =>
	panelsOf(scene, size, view)
		.flatMap(({lines, height}) => texts(lines.slice(0, height - 2)))
		.join('\n');

for (const [platform, width, names] of [
	['a lab', 20, {'worker-1': 'worker-1', 'worker-2': 'worker-2'}],
	['a lab that is upgraded', 12, {'worker-4': 'worker-4', 'worker-4-new-1': '…4-new-1'}],
	['EKS', 20, {'ip-10-0-1-21.ec2.internal': 'ip-10-0-1-21', 'ip-10-0-2-21.ec2.internal': 'ip-10-0-2-21'}],
	['a narrow EKS', 10, {'ip-10-0-1-21.ec2.internal': '…1-21', 'ip-10-0-2-21.ec2.internal': '…2-21'}],
	['GKE', 30, {'gke-shop-prod-web-1a2b-x9z8': '…web-1a2b-x9z8', 'gke-shop-prod-db-3c4d-k2m4': '…db-3c4d-k2m4'}],
	['AKS', 30, {'aks-web-12345678-vmss000000': '…web-12345678…', 'aks-db-87654321-vmss000000': '…db-87654321…'}],
	['two domains', 30, {'node.paris.example.internal': '…paris…', 'node.lyon.example.internal': '…lyon…'}],
	['a lone node', 30, {'ip-10-0-1-21.eu-west-1.internal': 'ip-10-0-1-21'}],
]) {
	test(`the names of ${platform} lose what they share`, (t) => {
		const {state} = sceneOf(Object.keys(names).map((name) => node(name)));
		t.deepEqual(
			Object.keys(names).map((name) => shortNodeName(state, name, width)),
			Object.values(names),
		);
	});
}

test('names that share nothing are cut where they still differ', (t) => {
	const names = ['master', 'computeworker01rackalpha', 'computeworker02rackalpha', 'computeworker02rackomega'];
	const {state} = sceneOf(names.map((name) => node(name)));
	const short = new Set(names.map((name) => shortNodeName(state, name, 13)));
	t.is(short.size, names.length);
	t.true([...short].every(({length}) => length <= 13));
});

test('a healthy tainted node reads Ready, with its pool and version', (t) => {
	const tainted = node('n', {taints: ['gpu:NoSchedule'], labels: {'eks.amazonaws.com/nodegroup': 'gpus'}});
	const scene = sceneOf([tainted]);
	t.regex(drawn(scene), /n +Ready\n.*gpus v1\.\d+.*\n gpu:NoSchedule/v);
	t.like(statusOf({identity: {}, now: () => 0, state: scene.state}, {}).nodes[0], {
		pool: 'gpus',
		kubeletVersion: tainted.status.nodeInfo.kubeletVersion,
	});
});

test('status has the pool and the version under their headings', (t) => {
	const {state} = sceneOf([node('n', {labels: {pool: 'data'}})]);
	const cluster = {identity: {mode: 'live'}, now: () => 0, state};
	const [header, row] = textLines(statusBlocks(statusOf(cluster, {}), cluster)).slice(-2);
	t.is(row.indexOf('data'), header.indexOf('POOL'));
	t.is(row.indexOf('v1.'), header.indexOf('VERSION'));
});

test('the legacy label names a zone, alone or beside the standard one', (t) => {
	const old = node('old', {labels: {'failure-domain.beta.kubernetes.io/zone': 'west'}});
	t.deepEqual([...zonesOf(sceneOf([old]).state.nodes())], [['west', ['old']]]);
	const mixed = sceneOf([old, node('new', {zone: 'west'})]);
	t.deepEqual([...zonesOf(mixed.state.nodes())], [['west', ['new', 'old']]]);
	t.deepEqual(texts(panelsOf(mixed, lesson, {}).map(({title}) => title)), ['zone west']);
	t.like(statusOf({identity: {}, now: () => 0, state: mixed.state}, {}).zones, [{name: 'west', nodes: ['new', 'old']}]);
});

test('a card has the labels that the lesson uses or that a pod selects by, and no other', (t) => {
	const nodes = [node('a', {labels: {disk: 'ssd', rack: 'r1', team: 'blue'}}), node('b'), node('c')];
	const waiting = podOn(undefined, 'web-1', {}, {nodeSelector: {disk: 'nvme'}});
	const text = drawn(sceneOf([...nodes, waiting], {labelKeys: ['rack']}));
	t.regex(text, /rack=r1 {2}disk=ssd/v);
	t.notRegex(text, /team/v);
});

test('eight rows hold a taint, a label, a countdown and a budget', (t) => {
	const nodes = [node('a'), node('b', {labels: {disk: 'ssd'}, taints: ['drill=on:NoExecute']}), node('c')];
	const tolerations = [{key: 'drill', operator: 'Exists', tolerationSeconds: 30}];
	const leaving = ['web-1', 'web-2', 'db-1', 'cache-1'].map((name) => podOn('b', name, {deletesAt: 1}));
	const pods = [...leaving, podOn('b', 'waiter-1', {}, {tolerations}), podOn('a', 'api-1'), podOn('c', 'api-2')];
	const closed = {...budget('api', {minAvailable: 2}), status: {disruptionsAllowed: 0}};
	const scene = sceneOf([...nodes, ...pods, closed], {labelKeys: ['disk'], spotlight: 'default'});
	t.regex(drawn(scene), /drill=on:NoExecute.*disk=ssd.*◔ ≤30s/sv);
	t.deepEqual(texts(drawMap(scene, lesson, {}).budgets), [' Budgets  api ●● allows 0  minAvailable 2']);
});

test('of too many budgets, those of the selected node show, and the rest are counted', (t) => {
	for (const count of [9, 60]) {
		const budgets = Array.from({length: count}, (_, index) => budget(`app${index}`, {minAvailable: 1}));
		const scene = sceneOf([node('a'), node('b'), podOn('b', 'app8-1'), ...budgets]);
		t.regex(texts(drawMap(scene, lesson, {selected: 'b'}).budgets)[0], /^ Budgets +app8 ● allows 0.* \d+ more$/v);
	}
});

test('the cursor goes through every pod and into the tray, and outlives its pod', (t) => {
	const pods = [podOn('a', 'web-1'), podOn('a', 'web-2'), podOn('c', 'db-1'), podOn(undefined, 'late-1')];
	const scene = sceneOf([node('a'), node('b'), node('c'), ...pods]);
	const map = new MapView();
	const after = (direction) => {
		map.move(direction, scene);
		return map.target(scene).pod.name;
	};

	t.true(map.enterPods(scene));
	t.deepEqual(
		['down', 'down', 'down', 'down', 'first', 'right', 'left'].map((direction) => after(direction)),
		['web-2', 'db-1', 'late-1', 'late-1', 'web-1', 'db-1', 'web-1'],
	);
	t.is(map.target(scene).node, undefined);
	scene.state.remove('Pod', 'default/web-1');
	t.is(map.target(scene).pod.name, 'web-2');
	scene.state.remove('Pod', 'default/web-2');
	t.is(map.target(scene).node.name, 'a');
});

function luminanceOf(colour) {
	const [red, green, blue] = paletteColour(colour)
		.match(/\w\w/gv)
		.map((pair) => ((Number.parseInt(pair, 16) / 255 + 0.055) / 1.055) ** 2.4);
	return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

test('every colour has a contrast of 4 on black and on white, and a border 3', (t) => {
	const contrastOf = (colour) => Math.min((luminanceOf(colour) + 0.05) / 0.05, 1.05 / (luminanceOf(colour) + 0.05));
	t.deepEqual(
		[...Object.values(shades), ...palette].filter((colour) => contrastOf(colour) < 3.95),
		[],
	);
	t.true(contrastOf(borderColour) >= 3);
});
