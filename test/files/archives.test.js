import {Buffer} from 'node:buffer';
import {randomBytes} from 'node:crypto';
import {gzipSync} from 'node:zlib';
import test from 'ava';
import {pack} from 'tar-stream';
import {readClusterFiles} from '../../source/files/cluster-files.ts';
import {tarOf, zipOf} from '../support/bundles.js';
import {kubedrill} from '../support/cli.js';
import {saved} from '../support/files.js';
import {node} from '../support/manifests.js';

const list = JSON.stringify({apiVersion: 'v1', kind: 'List', items: [node('a'), node('b')]});
const files = {'./cluster-resources/nodes.json': list, 'logs/a.log': randomBytes(300_000)};
const tar = await tarOf(files);
const tgz = gzipSync(tar);
const zip = zipOf(files);

/** The start of a tar whose one entry claims that size. */
async function claiming(size) {
	const stream = pack();
	stream.on('error', () => undefined).entry({name: 'a.log', size}, () => undefined);
	const [header] = await new Promise((resolve) => {
		stream.once('data', (...given) => resolve(given));
	});
	stream.destroy();
	return header;
}

function flipped(bytes, index) {
	const copy = Buffer.from(bytes);
	copy[index] = 255 - copy[index];
	return copy;
}

/** Only the 64-bit ending of a zip can count that many. */
function zipClaiming(count) {
	const record = Buffer.alloc(56, 0);
	record.write('PK\u{6}\u{6}');
	record.writeBigUInt64LE(BigInt(count), 32);
	const body = zip.subarray(0, -22);
	record.writeUInt32LE(zip.readUInt32LE(zip.length - 6), 48);
	const locator = Buffer.alloc(20, 0);
	locator.write('PK\u{6}\u{7}');
	locator.writeUInt32LE(body.length, 8);
	return Buffer.concat([body, record, locator, zip.subarray(-22)]);
}

const refusals = [
	['a tar.gz cut short', tgz.subarray(0, -100_000), 'archive-damaged'],
	['a tar.gz without its checksum', tgz.subarray(0, -4), 'archive-damaged'],
	['a tar.gz with a changed byte', flipped(tgz, 200_000), 'archive-damaged'],
	['a tar cut in a file that is read', tar.subarray(0, 600), 'archive-damaged'],
	['a tar cut in a file that is not', tar.subarray(0, 100_000), 'archive-damaged'],
	['a tar cut between two files', tar.subarray(0, 512 + Math.ceil(list.length / 512) * 512), 'archive-damaged'],
	['a tar with a changed header', flipped(tar, 3), 'archive-damaged'],
	['a zip cut short', zip.subarray(0, -10), 'archive-damaged'],
	['a zip with a wrong checksum', zipOf(files, {checksum: 1}), 'archive-damaged'],
	['a zip that understates its sizes', zipOf(files, {size: 10}), 'archive-damaged'],
	['a gzipped dump cut short', gzipSync(list).subarray(0, -20), 'archive-damaged'],
	['an encrypted zip', zipOf(files, {flags: 1}), 'archive-encrypted'],
	['a zip that unpacks to too much', zipOf(files, {size: 2 ** 31}), 'archive-too-dense'],
	['a zip of too many entries', zipClaiming(500_001), 'archive-too-many'],
	['a tar.gz that unpacks to too much', gzipSync(await claiming(2 ** 31)), 'archive-too-dense'],
	['a tar of a terabyte', await claiming(2 ** 40), 'archive-too-large'],
	['an empty zip', zipOf({}), 'files-without-nodes'],
];

for (const [title, bytes, code] of refusals) {
	test(`${title} is refused`, async (t) => {
		await t.throwsAsync(readClusterFiles([saved(bytes, 'download')]), {code});
	});
}

for (const [title, input] of Object.entries({tar, 'tar.gz': tgz, zip, 'gzipped dump': gzipSync(list)})) {
	test(`a ${title} comes through a pipe`, async (t) => {
		const {code, stdout} = await kubedrill(['status', '--from', '-', '-o', 'json'], {input});
		t.is(code, 0);
		t.is(JSON.parse(stdout).nodes.length, 2);
	});
}
