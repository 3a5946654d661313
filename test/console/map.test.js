import test from 'ava';
import {drawMap, groupsIn} from '../../source/console/map/draw.ts';
import {layOut, moved, nodeAt} from '../../source/console/map/layout.ts';
import {podsByWorkload} from '../../source/console/map/pods.ts';
import {podStateOf} from '../../source/console/looks/pod.ts';
import {lineWidth, textOf} from '../../source/console/text/line.ts';
import {node} from '../support/manifests.js';
import {podOn, sceneOf, texts} from '../support/scene.js';

const nodes = (count, zones = 3) =>
	Array.from({length: count}, (_, index) => node(`n${String(index).padStart(4, '0')}`, {zone: `z${index % zones}`}));

const small = {width: 80, height: 15};
const large = {width: 200, height: 33};
const draw = (scene, size = small, view = {}) => drawMap(scene, size, view).bands.flat();
const drawn = (...parameters) =>
	draw(...parameters)
		.flatMap((panel) => texts(panel.lines))
		.join('\n');

for (const [count, size, density] of [
	[3, small, 'cards'],
	[9, small, 'cards'],
	[24, large, 'cards'],
	[30, small, 'rows'],
	[300, large, 'rows'],
	[1000, large, 'cells'],
	[5000, small, 'cells'],
]) {
	test(`${count} nodes in ${size.width} columns are drawn as ${density}`, (t) => {
		t.is(layOut(groupsIn(sceneOf(nodes(count))), size).density, density);
	});
}

test('at any size and density, the panels fill the width, no line overflows, and the cursor shows', (t) => {
	for (const [count, zones] of [
		[1, 1],
		[7, 2],
		[50, 7],
		[200, 200],
		[2000, 3],
	]) {
		const scene = sceneOf(nodes(count, zones));
		const selected = scene.state.nodes().at(-1).name;
		for (const size of [{width: 40, height: 5}, small, {width: 101, height: 19}, large]) {
			for (const density of [undefined, 'cards', 'rows', 'cells']) {
				const {bands} = drawMap(scene, size, {selected, density});
				const where = `${count} nodes, ${size.width} columns, ${density}`;
				const shown = bands.flat().flatMap(({lines, height}) => texts(lines.slice(0, height - 2)));
				t.true(bands[0].reduce((sum, {width}) => sum + width, 0) <= size.width, where);
				t.true(
					bands.flat().every(({lines, width}) => lines.every((line) => lineWidth(line) <= width - 3)),
					where,
				);
				t.is(shown.filter((text) => text.includes('▸')).length, 1, where);
			}
		}
	}
});

test('only the nodes on screen are looked at', (t) => {
	const scene = sceneOf(nodes(5000));
	const asked = new Set();
	const {podsOn} = scene.state;
	scene.state.podsOn = (name) => asked.add(name) && podsOn.call(scene.state, name);
	draw(scene, small, {density: 'rows'});
	t.true(asked.size < 50, `${asked.size} nodes`);
});

test('down reaches every node of a lab, and stops at the last', (t) => {
	const layout = layOut(groupsIn(sceneOf(nodes(4, 2))), small);
	let position = {group: 0, index: 0};
	const visited = Array.from({length: 4}, () => {
		position = moved(layout, position, 'down');
		return nodeAt(layout.groups, position).name;
	});
	t.deepEqual(visited, ['n0002', 'n0001', 'n0003', 'n0003']);
});

test('nodes without the label come last, under its name', (t) => {
	const panels = draw(sceneOf([node('a'), node('b', {zone: 'west'})]));
	t.deepEqual(texts(panels.map(({title}) => title)), ['zone west', 'no zone']);
});

test('a card gives the status, the whole taint, the requests and each pod', (t) => {
	const worker = node('worker', {unschedulable: true, taints: ['dedicated=batch:NoSchedule'], cpu: 2});
	const text = drawn(
		sceneOf([worker, podOn('worker', 'web-1', {}, {cpu: 1}), podOn('worker', 'web-2', {deletesAt: 1})]),
	);
	for (const wanted of [/▸worker +Cordoned/v, /cpu \S+ 50%/v, /dedicated=batch:NoSchedule/v, /● web-1/v, /✕ web-2/v]) {
		t.regex(text, wanted);
	}
});

test('names that are cut lose their domain first, so that they still differ', (t) => {
	const names = ['ip-10-40-1-21', 'ip-10-40-1-22'].map((host) => `${host}.eu-west-1.compute.internal`);
	const text = drawn(sceneOf(names.map((name) => node(name))), {width: 30, height: 8}, {density: 'rows'});
	t.regex(text, /ip-10-40-1-21 .*ip-10-40-1-22 /sv);
});

test('when workloads do not fit, the calm ones give way and are counted', (t) => {
	const pods = ['aaaa', 'bbbb', 'cccc'].map((app) => podOn('n', `${app}-1`));
	const scene = sceneOf([node('n'), ...pods, podOn('n', 'zzzz-1', {deletesAt: 1})]);
	t.deepEqual(texts(podsByWorkload(scene.state.nodes()[0], scene, {width: 24, height: 1})), ['aaaa ●  zzzz ✕  2 more']);
});

test('a forecast draws where each pod goes', (t) => {
	const fate = {pod: 'default/web-1', workload: 'default/Deployment/web', fate: 'moved', to: 'b'};
	const overlay = {nodes: new Map(), fates: new Map([[fate.pod, fate]]), arrivals: new Map([['b', [fate]]])};
	const text = drawn(sceneOf([node('a'), node('b'), podOn('a', 'web-1')], {overlay}));
	t.regex(text, /→ web-1 to b/v);
	t.regex(text, /\+ web arrives/v);
});

const tolerant = {tolerations: [{key: 'drill', operator: 'Exists', tolerationSeconds: 30}]};

for (const [expected, pod] of [
	['ready', podOn('n', 'web-1')],
	['starting', podOn('n', 'web-1', {isReady: false})],
	['unready', podOn('n', 'web-1', {isReady: false, startedAt: 0, readinessChangedAt: 60_000})],
	[
		'unready OOMKilled',
		podOn('n', 'web-1', {isReady: false, waitingReason: 'CrashLoopBackOff', terminationReason: 'OOMKilled'}),
	],
	['terminating', podOn('n', 'web-1', {deletesAt: 1})],
	['blocked', podOn('n', 'db-1')],
	['pending', podOn(undefined, 'web-1')],
	['nominated', podOn(undefined, 'web-1', {nominatedNode: 'n'})],
	['countdown 18s', podOn('tainted', 'web-1', {}, tolerant)],
	['countdown ≤30s', podOn('tainted-earlier', 'web-1', {}, tolerant)],
]) {
	test(`a pod shows as ${expected}`, (t) => {
		const tainted = ['tainted', 'tainted-earlier'].map((name) => node(name, {taints: ['drill:NoExecute']}));
		const scene = sceneOf([node('n'), ...tainted], {now: 13_000, blocked: new Map([['db-1', 'its budget']])});
		scene.timeline.note({at: 1000, verb: 'taint', subject: 'tainted', detail: 'drill:NoExecute'});
		t.is(Object.values(podStateOf(pod, scene)).join(' ').trim(), expected);
	});
}

for (const [filter, expected] of [
	['', 'big: web-1 db-1; gpu: web-2'],
	['db', 'big: db-1; gpu: '],
	['app=web', 'big: web-1; gpu: web-2'],
	['ns:data', 'big: db-1; gpu: '],
	['gpu', 'gpu: web-2'],
	['size=big ns:default', 'big: web-1'],
]) {
	test(`the filter "${filter}" leaves ${expected}`, (t) => {
		const pods = [podOn('big', 'web-1'), podOn('big', 'db-1', {}, {namespace: 'data'}), podOn('gpu', 'web-2')];
		const scene = sceneOf([node('big', {labels: {size: 'big'}}), node('gpu'), ...pods], {filter});
		const podsOn = (name) => scene.filter.podsOn(scene.state, name).map((pod) => pod.name);
		t.is(
			scene.filter
				.nodes(scene.state)
				.map(({name}) => `${name}: ${podsOn(name).join(' ')}`)
				.join('; '),
			expected,
		);
	});
}

test('a dense map names the selected node under it', (t) => {
	const {closeUp} = drawMap(sceneOf([...nodes(1000), podOn('n0500', 'web-1')]), large, {selected: 'n0500'});
	t.regex(textOf(closeUp[0]), /n0500 +● Ready.*1 pod/v);
	t.regex(textOf(closeUp[1]), /web ●/v);
});
