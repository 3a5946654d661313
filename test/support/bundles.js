import {Buffer} from 'node:buffer';
import {buffer} from 'node:stream/consumers';
import {crc32, deflateRawSync} from 'node:zlib';
import {omit} from 'es-toolkit';
import {pack} from 'tar-stream';
import {stringify} from 'yaml';
import {kinds} from '../../source/api/kinds.ts';
import {temporaryFolder} from './environment.js';
import {saved} from './files.js';

// A bundle is a map from paths to contents.

export function folderOf(files) {
	const folder = temporaryFolder();
	for (const [name, content] of Object.entries(files)) {
		saved(content, name, folder);
	}

	return folder;
}

export async function tarOf(files) {
	const tar = pack();
	for (const [name, content] of Object.entries(files)) {
		tar.entry({name}, content);
	}

	tar.finalize();
	return buffer(tar);
}

const numbers = (size, ...values) =>
	Buffer.concat(values.map((value) => Buffer.from(Uint32Array.of(value).buffer, 0, size)));

/** `claims` overrides what the headers say of each entry. */
export function zipOf(files, claims = {}) {
	const bodies = [];
	const directory = [];
	let offset = 0;
	for (const [path, content] of Object.entries(files)) {
		const [name, packed] = [Buffer.from(path), deflateRawSync(content)];
		const {flags = 0, checksum = crc32(content), size = Buffer.byteLength(content)} = claims;
		const header = [
			numbers(2, 20, flags, 8, 0, 0),
			numbers(4, checksum, packed.length, size),
			numbers(2, name.length, 0),
		];
		const body = Buffer.concat([Buffer.from('PK\u{3}\u{4}'), ...header, name, packed]);
		directory.push(Buffer.from('PK\u{1}\u{2}'), numbers(2, 20), ...header, Buffer.alloc(10), numbers(4, offset), name);
		bodies.push(body);
		offset += body.length;
	}

	const listing = Buffer.concat(directory);
	const end = [numbers(2, 0, 0, bodies.length, bodies.length), numbers(4, listing.length, offset), numbers(2, 0)];
	return Buffer.concat([...bodies, listing, Buffer.from('PK\u{5}\u{6}'), ...end]);
}

const json = (value) => JSON.stringify(value, undefined, 2);
const yaml = (value) => stringify(value, {indentSeq: false, aliasDuplicateObjects: false, version: '1.1'});
const bare = (object) => omit(object, ['kind', 'apiVersion']);
const groupOf = (kind) => kinds[kind].apiVersion.split('/').at(-2);
const namespacesOf = (objects) => objects.filter(({kind}) => kind === 'Namespace').map(({metadata}) => metadata.name);

const itemsOf = (objects, kind, namespace) =>
	objects.filter((object) => object.kind === kind && object.metadata.namespace === namespace);

const listOf = (objects, kind, namespace) => ({
	apiVersion: kinds[kind].apiVersion,
	items: itemsOf(objects, kind, namespace).map((object) => bare(object)),
	kind: `${kind}List`,
});

/** One file for each of those kinds, and for each namespace if it has them. */
function lists(objects, names, write) {
	const scopesOf = (kind) => (kinds[kind].isNamespaced ? namespacesOf(objects) : [undefined]);
	return Object.fromEntries(names.flatMap((kind) => scopesOf(kind).map((namespace) => write(kind, namespace))));
}

const everywhere = ['Pod', 'Deployment', 'ReplicaSet', 'DaemonSet', 'Service'];
const troubleshootNames = new Map([
	...[...everywhere, 'Node', 'Namespace', 'PriorityClass', 'LimitRange', 'ConfigMap'].map((kind) => [
		kind,
		kinds[kind].resource,
	]),
	['PodDisruptionBudget', 'pod-disruption-budgets'],
	['ResourceQuota', 'resource-quota'],
	['PersistentVolume', 'pvs'],
	['PersistentVolumeClaim', 'pvcs'],
]);

export const troubleshoot = (objects) => ({
	'bundle/version.yaml': 'apiVersion: troubleshoot.sh/v1beta2\nkind: SupportBundle\n',
	'bundle/cluster-resources/groups.json': json([{name: '', kind: 'APIGroup'}]),
	'bundle/cluster-resources/._nodes.json': Buffer.from([0, 5, 22, 7, 255]),
	'bundle/cluster-resources/events-errors.json': json({shop: 'forbidden'}),
	'bundle/cluster-resources/custom-resources/nodes.longhorn.io/shop.yaml': '- address: ***HIDDEN***',
	'bundle/cluster-resources/pods/logs/shop/web/main.json': '{"level": ',
	...lists(objects, [...troubleshootNames.keys()], (kind, namespace) => {
		const list = listOf(objects, kind, namespace);
		const name = [troubleshootNames.get(kind), namespace].filter(Boolean).join('/');
		return [`bundle/cluster-resources/${name}.json`, json({...list, items: list.items.length > 0 ? list.items : null})];
	}),
});

export function mustGather(objects) {
	const root = 'must-gather.local.1/quay-io-image-sha256-0';
	const single = {
		Node: ({name}) => `cluster-scoped-resources/core/nodes/${name}`,
		Namespace: ({name}) => `namespaces/${name}/${name}`,
		Pod: ({namespace, name}) => `namespaces/${namespace}/pods/${name}/${name}`,
	};
	return {
		[`${root}/cluster-scoped-resources/config.openshift.io/nodes/cluster.yaml`]: 'kind: [',
		...lists(objects, [...everywhere, 'PodDisruptionBudget', 'Secret'], (kind, namespace) => [
			`${root}/namespaces/${namespace}/${groupOf(kind) ?? 'core'}/${kinds[kind].resource}.yaml`,
			`---\n${yaml(listOf(objects, kind, namespace))}`,
		]),
		...Object.fromEntries(
			objects
				.filter(({kind}) => single[kind])
				.map((object) => [`${root}/${single[object.kind](object.metadata)}.yaml`, yaml(object)]),
		),
	};
}

export function insights(objects) {
	const folders = {Node: 'node', Pod: 'pod', PodDisruptionBudget: 'pdbs'};
	const pathOf = ({kind, metadata}) => [folders[kind], metadata.namespace, metadata.name].filter(Boolean).join('/');
	return {
		'config/configmaps/openshift-config/a/config.json': 'not JSON',
		...Object.fromEntries(
			objects.filter(({kind}) => folders[kind]).map((object) => [`config/${pathOf(object)}.json`, json(bare(object))]),
		),
	};
}

export const rancher = (objects) => ({
	'bundle/yamls/cluster/metrics.k8s.io/v1beta1/nodes.yaml': 'items: [',
	...lists(objects, [...troubleshootNames.keys()], (kind, namespace) => {
		const items = itemsOf(objects, kind, namespace);
		const list = json({apiVersion: 'v1', items, kind: 'List', metadata: {continue: ''}});
		return [
			`bundle/yamls/${namespace ? `namespaced/${namespace}` : 'cluster'}/${kinds[kind].apiVersion}/${kinds[kind].resource}.yaml`,
			yaml(JSON.parse(list.replaceAll(/""|null/gv, '"null"'))),
		];
	}),
});

export function velero(objects) {
	const files = objects.flatMap((object) => {
		const {namespace, name} = object.metadata;
		const resource = [kinds[object.kind].resource, groupOf(object.kind)].filter(Boolean).join('.');
		const rest = `${namespace ? `namespaces/${namespace}` : 'cluster'}/${name}.json`;
		return ['', 'v1-preferredversion/'].map((version) => [
			`resources/${resource}/${version}${rest}`,
			JSON.stringify(object),
		]);
	});
	return {'metadata/version': '1.1.0', 'resources/nodes.longhorn.io/cluster/a.json': '{', ...Object.fromEntries(files)};
}

const clusterInfoKinds = ['ReplicationController', 'Service', 'DaemonSet', 'Deployment', 'ReplicaSet', 'Pod'];

export const clusterInfoFolder = (objects) => ({
	'nodes.json': json(listOf(objects, 'Node')),
	'shop/events.json': '{"items": [',
	...lists(objects, clusterInfoKinds, (kind, namespace) => [
		`${namespace}/${kinds[kind].resource.replace('replication', '$&-')}.json`,
		json(listOf(objects, kind, namespace)),
	]),
});

/** The parts of what kubectl prints, with `log` for each pod. */
export function clusterInfo(objects, {output = 'json', log = ''} = {}) {
	const print = (list) => (output === 'json' ? `${json(list)}\n` : `---\n${yaml(list)}`);
	return [
		print(listOf(objects, 'Node')),
		...namespacesOf(objects).flatMap((namespace) => [
			print({apiVersion: 'v1', items: [{metadata: {name: 'e'}, reason: 'Pulled'}], kind: 'EventList'}),
			...clusterInfoKinds.map((kind) => print(listOf(objects, kind, namespace))),
			...itemsOf(objects, 'Pod', namespace).flatMap(({metadata: {name}}) => [
				`==== START logs for container main of pod ${namespace}/${name} ====\n`,
				log,
				`==== END logs for container main of pod ${namespace}/${name} ====\n`,
			]),
		]),
	];
}
