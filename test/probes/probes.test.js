import {Buffer} from 'node:buffer';
import {writeFile} from 'node:fs/promises';
import path from 'node:path';
import test from 'ava';
import {probeRows, probeSpan, gapsOf} from '../../source/console/timeline/probes.ts';
import {ProbeLog} from '../../source/probes/log.ts';
import {Probes} from '../../source/probes/probes.ts';
import {request} from '../../source/probes/request.ts';
import {parseTarget} from '../../source/probes/target.ts';
import {kubedrill} from '../support/cli.js';
import {temporaryFolder} from '../support/environment.js';
import {answering, startServer} from './server.js';

async function startProbes(t, url, maxDowntime) {
	const probes = new Probes({identity: {mode: 'live'}, now: Date.now}, {targets: [parseTarget(url)], maxDowntime});
	t.teardown(() => probes.stop());
	await probes.start();
	return probes;
}

test('a URL is shown without its secrets, and so is text that is no URL', (t) => {
	t.is(parseTarget('http://a:81').url, 'http://a:81');
	t.is(parseTarget('https://me:pw@a/@x?t=abc&n=1&bare#f').url, 'https://***@a/***?t=***&n=1&***');
	for (const plain of [
		'/healthz',
		'/api/v1/health-check.html',
		'/-/ready/',
		'/_status/200',
		'/healthCheck?full=true',
	]) {
		t.is(parseTarget(`http://a${plain}`).url, `http://a${plain}`);
	}

	for (const [given, shown] of [
		['/ping/5f0c2a9e-77b1-4c0e-9d3a-0123456789ab', '/ping/***'],
		['/hooks/T01AB/xKqPzRwYtB/status', '/hooks/***/***/status'],
		['/qwhdkzmvbxnrptlsgyc', '/***'],
		['/cart;session=abc', '/***'],
		['/token/hush/health', '/token/***/health'],
		['/?aHVzaA==&a=?hush&b=c=hush', '/?***&a=***&b=***'],
	]) {
		t.is(parseTarget(`http://a${given}`).url, `http://a${shown}`);
	}

	for (const text of [
		'ftp://me:hush@a',
		'me:hush@a',
		'a/?k=hush',
		'a?hush',
		'htp://a/hush',
		'http://me:hu/hush@a',
		'file:///etc/hosts',
	]) {
		const {message} = t.throws(() => parseTarget(text), {code: 'probe-not-http'});
		t.notRegex(message, /hush/v);
	}
});

test('each way to fail has its name, and a redirect is not followed', async (t) => {
	const other = await startServer(t);
	const site = await startServer(t, answering(302, {location: other.url}));
	t.is(await request(site.url), undefined);
	t.is(other.connections, 0);
	t.is(await request(site.url.replace('http', 'https')), 'tls');
	const handlers = [
		['503', answering(503)],
		['reset', ({socket}) => socket.resetAndDestroy()],
		['reset', ({socket}) => socket.end('HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\ncut')],
		['garbled', ({socket}) => socket.end('SSH-2.0\r\n')],
		[undefined, (_request, response) => response.write(new Uint8Array(100_000))],
	];
	for (const [fault, handle] of handlers) {
		site.handle = handle;
		t.is(await request(site.url), fault);
	}

	site.close();
	t.is(await request(site.url), 'refused');
});

test('a password is sent as it was typed', async (t) => {
	const site = await startServer(t);
	t.is(await request(parseTarget(site.url.replace('//', '//me:5%z%40@')).href), undefined);
	t.is(site.requests[0].headers.authorization, `Basic ${Buffer.from('me:5%z@').toString('base64')}`);
});

test('a server that hangs is asked as often, and is down from the first request that it ignores', async (t) => {
	const site = await startServer(t);
	const probes = await startProbes(t, site.url, 500);
	const before = site.requests.length;
	site.handle = () => undefined;
	await probes.until(() => probes.signal.aborted);
	t.is(probes.excess.code, 'probe-too-long-down');
	t.like(probes.results[0], {fault: 'timeout'});
	t.true(probes.results[0].failures <= 4);
	t.true(site.requests.length - before >= 8);
	t.true(site.connections >= site.requests.length);
});

test.serial('the asking goes on while the main thread is busy', async (t) => {
	const site = await startServer(t);
	const probes = await startProbes(t, site.url);
	site.close();
	Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2200);
	await probes.catchUp();
	const [{faults, failures, secondsDown}] = probes.results;
	t.false(faults.some(([fault]) => fault === 'timeout'));
	t.true(failures >= 8 && secondsDown >= 1.8, `${failures} failures in ${secondsDown}s`);
});

test('a gap is drawn under the move that caused it, and only once a replay has reached it', (t) => {
	const probes = new ProbeLog(3);
	for (const [at, state] of Object.entries({0: '503', 1000: 'up', 20_000: 'refused', 20_200: 'up'})) {
		probes.add({id: 0, url: 'http://a', at: Number(at), state, requests: 9, failures: 1, secondsDown: 0.2});
	}

	const sceneAt = (now) => ({probes, now, clock: () => now});
	const moves = [{at: 20_000, pod: {workload: 'a/Deployment/b'}}];
	const scene = sceneAt(60_000);
	const draw = ({strip}) => strip(probeSpan(scene, moves), 30).map(({text}) => text);
	const [marks, strip] = probeRows(scene, moves, 2).map((row) => draw(row).join(''));
	t.true(strip.includes('✕'));
	t.is(strip.indexOf('✕'), marks.indexOf('▼'));
	t.like(gapsOf(scene), [{at: 20_000, detail: '0.2s, connection refused'}]);
	t.deepEqual(gapsOf(sceneAt(19_000)), []);
});

test('flags with no meaning are errors', async (t) => {
	const {url} = await startServer(t);
	const lines = [
		['drain a --max-downtime 1s', /without a probe/v],
		['run noexecute-taint --max-downtime 1s', /without a probe/v],
		[`drain a --dry-run=client --probe ${url}`, /--dry-run/v],
		[`plan --probe ${url}`, /--probe.*--run/v],
		[`--probe ${url}`, /terminal/v],
	];
	for (const [line, complaint] of lines) {
		const {code, stderr} = await kubedrill([...line.split(' '), '--demo']);
		t.is(code, 2);
		t.regex(stderr, complaint);
	}
});

async function scenarioFile(fields) {
	const file = path.join(await temporaryFolder(), 'probed.yaml');
	await writeFile(file, JSON.stringify({name: 'probed', ...fields}));
	return file;
}

test('a simulated cluster sends nothing, and checks no claim on a probe', async (t) => {
	const site = await startServer(t);
	const claim = {probe: 'web', failures: 0};
	const file = await scenarioFile({probes: {web: site.url}, invariants: [claim], steps: [{expect: claim}]});
	const [run] = JSON.parse(await kubedrill(['run', file, '--demo', '-o', 'json']).then(({stdout}) => stdout)).runs;
	t.deepEqual(run.probes, [{url: site.url, requests: 0, failures: 0, secondsDown: 0}]);
	t.like([run.invariants[0], run.steps[0].checkpoints[0]], [{result: 'skipped'}, {result: 'skipped'}]);
	const {stdout} = await kubedrill(['run', file, '--demo']);
	t.regex(stdout, /not checked: a simulated cluster sends no request/v);
	t.is(site.connections, 0);
});

test('a scenario’s bad URL and unknown probe are mistakes', async (t) => {
	const file = await scenarioFile({probes: {web: 'ftp://a'}, steps: [{expect: {probe: 'wed', up: true}}]});
	const {stdout, stderr} = await kubedrill(['validate', file]);
	t.regex(stdout + stderr, /http or https.*No probe has that name/sv);
});
