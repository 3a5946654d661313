import {readFileSync} from 'node:fs';
import test from 'ava';
import {get} from 'es-toolkit/compat';
import {loadPlatform} from '../../source/commands/platform-files.ts';
import {platformJsonSchema, platformSchema} from '../../source/commands/platform-schema.ts';
import {builtInPlatforms} from '../../source/upgrade/platforms/built-in.ts';
import {flagsFor} from '../../source/upgrade/platforms/flags.ts';
import {paceOf} from '../../source/upgrade/platforms/pace.ts';
import {kubedrill} from '../support/cli.js';
import {saved} from '../support/files.js';

const read = (name) => readFileSync(new URL(`../../${name}`, import.meta.url), 'utf8');
const manual = read('docs/platforms.md');
const [, example] = /```yaml\n([^`]*)```/.exec(manual);

test('each built-in file is whole as it stands, names its sources and is in the manual', async (t) => {
	const platforms = await builtInPlatforms();
	t.is(platforms.length, 9);
	for (const platform of platforms) {
		t.deepEqual(platformSchema.parse(platform), platform);
		t.regex(read(`platforms/${platform.name}.yaml`), new RegExp(`^name: ${platform.name}$`, 'm'));
		t.true(platform.sources.length > 0);
		t.true(manual.includes(`| \`${platform.name}\` |`));
		for (const field of platform.unconfirmed) {
			t.true(field in platformSchema.shape || get(platform, field) !== undefined, `${platform.name}: ${field}`);
		}
	}
});

test('the published schema is current', (t) => {
	t.deepEqual(JSON.parse(read('docs/platform.schema.json')), platformJsonSchema());
});

test('a file needs only its name, its method and a boot time', async (t) => {
	const platform = await loadPlatform(saved('version: 1\nname: ours\nmethod: in-place\nbootTime: 1m'));
	t.deepEqual(paceOf(platform, {nodes: 5, zones: 1}), {surge: 0, unavailable: 1, atOnce: 1});
	t.deepEqual(platform.drain, {onTimeout: 'fail', barePods: 'evict'});
});

for (const [name, nodes, given, expected] of [
	['eks', 12, {}, [6, 0, 1]],
	['eks', 4, {}, [4, 0, 1]],
	['eks', 12, {maxUnavailable: 8}, [8, 0, 8]],
	['eks', 12, {maxSurge: 0}, [0, 1, 1]],
	['gke', 12, {maxSurge: 2, maxUnavailable: 1}, [2, 1, 3]],
	['gke', 12, {maxSurge: 0}, [0, 1, 1]],
	['gke-blue-green', 12, {}, [12, 0, 1]],
	['aks', 11, {}, [2, 0, 2]],
	['aks', 30, {}, [3, 0, 3]],
	['aks', 11, {maxSurge: 0, maxUnavailable: '10%'}, [0, 2, 2]],
	['cluster-api', 19, {maxSurge: 0, maxUnavailable: '10%'}, [0, 1, 1]],
	['karpenter', 19, {}, [2, 0, 2]],
	['kured', 12, {}, [0, 1, 1]],
	['kured', 12, {maxSurge: 1}, [1, 0, 1]],
]) {
	test(`the pace of ${name} over ${nodes} nodes in three zones, given ${JSON.stringify(given)}`, async (t) => {
		const {surge, unavailable, atOnce} = paceOf(await loadPlatform(name), {nodes, zones: 3}, given);
		t.deepEqual([surge, unavailable, atOnce], expected);
	});
}

test('settings are put as the platform takes them, or not at all', async (t) => {
	const [aks, eks] = await Promise.all([loadPlatform('aks'), loadPlatform('eks')]);
	t.regex(flagsFor(aks, 'apps', {maxSurge: 3, drainTimeout: 90_000}), /--name apps --max-surge 3 --drain-timeout 2$/);
	t.regex(flagsFor(aks, 'a; reboot', {maxSurge: 3}), /--name POOL /);
	t.is(flagsFor(eks, 'apps', {maxSurge: 3}), undefined);
});

test('the documented file is played', async (t) => {
	const {stdout} = await kubedrill(['forecast', 'upgrade', '--demo', '-o', 'json', '--platform', saved(example)]);
	t.regex(JSON.stringify(JSON.parse(stdout).platform), /"ours"/);
});

for (const [mistake, text, expected] of [
	['a misspelt field', example.replace('bootTime', 'boottime'), /ours.yaml:\d+:1: "boottime"[^]*bootTime/],
	['another version', 'version: 2\nnovelty: true', /ours.yaml:1:10: .*"version: 1"/],
	['a time with no unit', example.replace('bootTime: 4m', 'bootTime: 240'), /bootTime.*90s/],
	['too large a share', example.replace('20%', '120%'), /from 0% to 100%/],
	['half a node', example.replace('20%', '1.5'), /whole number of nodes/],
	['an unknown ending', example.replace('onTimeout: fail', 'onTimeout: forse'), /force/],
	['retries with no pause', example.replace('timeout: 6m', 'retryEvery: 0s'), /retryEvery/],
	['a soak of a pool that is not replaced', `${example}poolSoak: 1h`, /method: replace/],
	['two platforms', `${example}---\n${example}`, /2 platforms/],
	['nothing', '# Later', /describes no platform/],
]) {
	test(`a file with ${mistake} is refused`, async (t) => {
		const {code, stderr} = await kubedrill(['forecast', 'upgrade', '--demo', '--platform', saved(text, 'ours.yaml')]);
		t.is(code, 2);
		t.regex(stderr, expected);
	});
}

test('an unknown name gets the nearest', async (t) => {
	const {code, stderr} = await kubedrill(['forecast', 'upgrade', '--demo', '--platform', 'karpentr']);
	t.is(code, 2);
	t.regex(stderr, /Did you mean "karpenter"/);
});
