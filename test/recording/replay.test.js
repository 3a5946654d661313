import {readFileSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {versionOneKinds} from '../../source/api/kinds.ts';
import {readClusterFiles} from '../../source/files/cluster-files.ts';
import {openReplay, record, remember} from '../../source/recording/index.ts';
import {simulateFile} from '../../source/simulator/from-objects.ts';
import {InputError, RefusalError} from '../../source/base/errors.ts';
import {Timeline} from '../../source/state/timeline.ts';
import {message} from '../../source/base/message.ts';
import {say} from '../../source/words/say.ts';
import {checkRefusal} from '../files/refusal.js';
import {temporaryFolder} from '../support/environment.js';
import {contentsOf, fixture, saved} from '../support/files.js';
import {deployment, node} from '../support/manifests.js';

const outline = ({entries, readiness}) => ({
	entries: entries.map(({at, verb, pod, goneAt, readyAt, replacement}) => [
		at,
		verb,
		pod?.key,
		goneAt,
		readyAt,
		replacement?.node,
	]),
	readiness: structuredClone(readiness),
});

/** Taints a node under a recorder, and notes how things stood at each moment. */
async function drill(startRecorder) {
	const objects = [node('a'), node('b'), deployment('web', {replicas: 4})];
	const cluster = await simulateFile(await readClusterFiles([saved(JSON.stringify(objects))]), {pace: 'instant'});
	await cluster.settle();
	const recorder = startRecorder(cluster);
	const first = contentsOf(cluster.state);
	const timeline = new Timeline();
	const moments = new Map();
	timeline.note({at: cluster.now(), verb: 'step', subject: 'Taint a'});
	recorder.note({verb: 'step', subject: 'Taint a'});
	cluster.subscribe((change) => {
		timeline.apply(change, cluster.state);
		moments.set(change.at, {contents: contentsOf(cluster.state), timeline: outline(timeline)});
	});
	await cluster.patch({kind: 'Node', name: 'a'}, {spec: {taints: [{key: 'k', effect: 'NoExecute'}]}});
	await cluster.settle();
	recorder.stop();
	return {recorder, first, moments: [...moments]};
}

async function recorded() {
	const file = path.join(temporaryFolder(), 'drill.jsonl');
	return {file, ...(await drill((cluster) => record(cluster, file, say)))};
}

function checkMoments(t, replay, moments) {
	t.true(moments.length > 1);
	for (const [at, {contents, timeline}] of [...moments, ...moments.toReversed()]) {
		replay.seek(at);
		t.deepEqual(contentsOf(replay.state), contents);
		t.deepEqual(outline(replay.timeline), timeline);
	}
}

test('a recording shows each moment as it was, forwards and backwards', async (t) => {
	const {file, first, moments} = await recorded();
	const replay = await openReplay(file);
	t.true(replay.isComplete);
	t.is(replay.wholeTimeline.moves.length, 2);
	checkMoments(t, replay, moments);
	replay.seek(0);
	t.deepEqual(contentsOf(replay.state), first);
	t.deepEqual(replay.timeline.entries, []);
});

test('so does one in memory, which opens at its end and steps back', async (t) => {
	const {recorder, moments} = await drill((cluster) => remember(cluster));
	const replay = recorder.open();
	t.deepEqual(contentsOf(replay.state), moments.at(-1)[1].contents);
	replay.stepBack();
	t.is(replay.now(), moments.at(-2)[0]);
	replay.skipWait();
	t.is(replay.now(), moments.at(-1)[0]);
	checkMoments(t, replay, moments);
});

test('a full memory forgets the oldest changes, and still ends in the present', async (t) => {
	const {recorder, first, moments} = await drill((cluster) => remember(cluster, 4));
	const replay = recorder.open();
	t.deepEqual(contentsOf(replay.state), moments.at(-1)[1].contents);
	replay.seek(0);
	t.notDeepEqual(contentsOf(replay.state), first);
});

test('it plays to its end, announcing each change, and pauses there', async (t) => {
	const replay = await openReplay(fixture('recording-v1.jsonl'));
	const timeline = new Timeline();
	replay.subscribe((change) => timeline.apply(change, replay.state));
	replay.speed = 100;
	replay.isPaused = false;
	t.is(await replay.until(() => false, {deadline: replay.start + 1}), undefined);
	await replay.until(() => replay.isPaused);
	t.is(replay.now(), replay.end);
	t.deepEqual(timeline.moves, replay.timeline.moves);
	t.true(timeline.moves.length > 0);
});

test('a replay refuses writes', async (t) => {
	const replay = await openReplay(fixture('recording-v1.jsonl'));
	await t.throwsAsync(replay.patch({kind: 'Node', name: 'node-a'}, {}), {instanceOf: RefusalError});
});

const text = readFileSync(fixture('recording-v1.jsonl'), 'utf8');

test('cut anywhere after the first listing, it plays up to its last whole line', async (t) => {
	for (let length = text.indexOf('{"at"'); length < text.length - 2; length += 997) {
		const replay = await openReplay(saved(text.slice(0, length)));
		t.false(replay.isComplete);
		t.is(replay.state.count('Node'), 3);
	}
});

for (const [name, content, expected] of [
	['a newer version', text.replace('"version":1', '"version":2'), 'format-too-new'],
	['a file cut within the first listing', text.slice(0, text.indexOf('"kind":"Pod"')), 'recording-cut-short'],
	['a damaged line in the middle', text.replace('{"at"', '{at'), /:\d+: this line is not valid JSON/],
	['a wrong type', text.replace(/"at":\d+/, '"at":[]'), /:\d+: at should be a whole number/],
	['a snapshot', readFileSync(fixture('snapshot-v1.json')), 'not-a-recording'],
	['an empty file', '', 'not-a-recording'],
]) {
	test(`${name} is refused`, async (t) => {
		checkRefusal(t, await t.throwsAsync(openReplay(saved(content))), expected);
	});
}

test('a recording from before headers listed their kinds opens whole', async (t) => {
	const {state, isComplete} = await openReplay(fixture('every-kind-v1.jsonl'));
	t.true(isComplete);
	t.deepEqual(
		versionOneKinds.filter((kind) => state.count(kind) === 0),
		[],
	);
	t.false(versionOneKinds.some((kind) => state.gaps.has(kind)));
});

test('changes to a kind that only a later version knows are passed over', async (t) => {
	const put = {apiVersion: 'example.com/v1', kind: 'Future', metadata: {name: 'a'}};
	const lines = [{put}, {remove: {kind: 'Future', key: 'a'}}].map((line) => `${JSON.stringify(line)}\n`);
	const replay = await openReplay(saved(text.replace('{"at"', `${lines.join('')}{"at"`)));
	t.true(replay.isComplete);
});

test('a message is stored as its English text', async (t) => {
	const file = path.join(temporaryFolder(), 'drill.jsonl');
	const recorder = record(await openReplay(fixture('recording-v1.jsonl')), file, (text) =>
		say(text, 'en').toUpperCase(),
	);
	recorder.note({verb: 'step', subject: message('standard-input')});
	recorder.stop();
	const {wholeTimeline} = await openReplay(file);
	t.like(wholeTimeline.entries, [{subject: 'STANDARD INPUT'}]);
});

test('an existing file is left as it is', async (t) => {
	const file = saved('precious');
	const cluster = await openReplay(fixture('recording-v1.jsonl'));
	t.throws(() => record(cluster, file, say), {instanceOf: InputError, code: 'recording-exists'});
	t.is(readFileSync(file, 'utf8'), 'precious');
});
