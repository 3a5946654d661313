import test from 'ava';
import {readAs} from '../../source/api/read/index.ts';
import {readClusterFiles} from '../../source/files/cluster-files.ts';
import {checkManifest} from '../../source/files/manifests.ts';
import {saved} from '../support/files.js';
import {deployment, node, pod} from '../support/manifests.js';

const names = ['nodeName', 'priorityClassName', 'schedulerName', 'runtimeClassName', 'restartPolicy'];
const empty = Object.fromEntries(names.map((name) => [name, '']));
const inNamespace = (object, namespace) => ({...object, metadata: {...object.metadata, namespace}});

test('a manifest comes without its empty names', (t) => {
	const {metadata, spec} = checkManifest(inNamespace(deployment('web', empty), ''), 'file');
	t.false('namespace' in metadata);
	t.deepEqual(spec, checkManifest(deployment('web'), 'file').spec);
});

test('an object with empty names reads as one without, so no rollout is due', (t) => {
	const fields = (unset) => ({
		...Object.fromEntries([...names, 'serviceAccountName'].map((name) => [name, unset])),
		containers: [{name: 'main', env: [{name: 'A', value: unset}], ports: [{hostPort: 80, protocol: unset}]}],
		tolerations: [{key: unset, operator: 'Exists', effect: unset}],
	});
	for (const build of [pod, deployment]) {
		const read = (unset) => readAs(build('web').kind, inNamespace(build('web', fields(unset)), unset));
		t.deepEqual(read(''), read(undefined));
	}
});

test('an empty list of namespaces and a host port of 0 are unset too', (t) => {
	const term = {topologyKey: 'zone', namespaces: []};
	const {spec} = readAs(
		'Pod',
		pod('web', {
			hostNetwork: true,
			containers: [{name: 'main', ports: [{containerPort: 80, hostPort: 0}]}],
			affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [term]}},
		}),
	);
	t.is(spec.containers[0].ports[0].hostPort, 80);
	t.deepEqual(spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution, [{topologyKey: 'zone'}]);
});

test('an empty label or storage class means something, and stays', (t) => {
	const claim = {
		apiVersion: 'v1',
		kind: 'PersistentVolumeClaim',
		metadata: {name: 'a', labels: {a: ''}},
		spec: {storageClassName: ''},
	};
	t.like(readAs(claim.kind, checkManifest(claim, 'file')), {labels: {a: ''}, spec: {storageClassName: ''}});
});

for (const status of ['', 'Maybe', undefined]) {
	test(`a stored condition with a status of ${JSON.stringify(status)} is not True`, async (t) => {
		const conditions = [{type: 'Ready', status}, {type: 'ready', status: 'True'}, {type: '', status: 'True'}, {status}];
		const objects = [node('a'), pod('web')].map((object) => ({
			...object,
			metadata: {...object.metadata, uid: 'u'},
			status: {conditions},
		}));
		const {state} = await readClusterFiles([saved(JSON.stringify(objects))]);
		t.like(state.nodes()[0], {ready: 'Unknown', conditions: ['ready']});
		t.false(state.all('Pod')[0].isReady);
	});
}

test('a person who writes such a status is told', (t) => {
	const written = {...node('a'), status: {conditions: [{type: 'Ready', status: 'true'}]}};
	const {path} = t.throws(() => checkManifest(written, 'file'));
	t.deepEqual(path, ['status', 'conditions', 0, 'status']);
});
