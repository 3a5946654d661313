import test from 'ava';
import {explain} from '../../source/placement/explain.ts';
import {schedule} from '../../source/placement/schedule.ts';
import {say} from '../../source/words/say.ts';
import {antiAffinity, hostLabel, namespace, node, pod, spread, zoneLabel} from '../support/manifests.js';
import {boundClaim, mounting, running, stateWith, terminating} from '../support/placement.js';

const required = 'requiredDuringSchedulingIgnoredDuringExecution';
const web = {labels: {app: 'web'}};
const inZones = [node('a', {zone: 'a'}), node('b', {zone: 'b'})];

const nodeTerms = (...nodeSelectorTerms) => ({affinity: {nodeAffinity: {[required]: {nodeSelectorTerms}}}});
const demand = (key, operator, ...values) => ({matchExpressions: [{key, operator, values}]});
const about = (app, fields) => ({topologyKey: hostLabel, labelSelector: {matchLabels: {app}}, ...fields});
const beside = (...terms) => ({affinity: {podAffinity: {[required]: terms}}});
const awayFrom = (...terms) => ({affinity: {podAntiAffinity: {[required]: terms}}});
const spreading = (fields) => ({
	topologySpreadConstraints: [{...spread('web').topologySpreadConstraints[0], ...fields}],
});
const listening = (port) => ({containers: [{name: 'main', ports: [{hostPort: 80, ...port}]}]});
const asking = (cpu, fields) => ({name: `uses-${cpu}`, resources: {requests: {cpu}}, ...fields});
const disk = (readOnly) => ({volumes: [{name: 'disk', gcePersistentDisk: {pdName: 'shared', readOnly}}]});
const nominee = (priority) => ({...pod('next', {cpu: 3, priority}), status: {nominatedNodeName: 'a'}});
const hostileNominee = {...pod('next', antiAffinity('web')), status: {nominatedNodeName: 'a'}};
const skewed = `spread of app=web: skew would be 2, over maxSkew 1 (${zoneLabel}=a has 1, b has 0)`;

// A title, the cluster, the pod's options, and what is held against node a.
const cases = [
	['a cordon keeps a pod out', [node('a', {unschedulable: true})], {}, ['cordoned']],
	[
		"a cordon's own taint is not a second reason",
		[node('a', {unschedulable: true, taints: ['node.kubernetes.io/unschedulable:NoSchedule']})],
		{},
		['cordoned'],
	],
	['a cordon can be tolerated', [node('a', {unschedulable: true})], {tolerations: [{operator: 'Exists'}]}, []],
	[
		'every hard taint that is not tolerated is named',
		[node('a', {taints: ['one=1:NoSchedule', 'two:NoExecute', 'three:PreferNoSchedule', 'four:NoSchedule']})],
		{tolerations: [{key: 'four'}]},
		['taint one=1:NoSchedule is not tolerated', 'taint two:NoExecute is not tolerated'],
	],
	[
		'a node selector names the label and its value',
		[node('a', {labels: {disk: 'hdd'}})],
		{nodeSelector: {disk: 'ssd'}},
		['nodeSelector needs disk=ssd (the node has disk=hdd)'],
	],
	['one affinity term is enough', [node('a')], nodeTerms(demand('x', 'Exists'), demand('x', 'NotIn', 'y')), []],
	[
		'Gt is strict',
		[node('a', {labels: {cores: '8'}})],
		nodeTerms(demand('cores', 'Gt', '8')),
		['node affinity needs cores>8 (the node has cores=8)'],
	],
	[
		'an empty term matches nothing',
		[node('a')],
		nodeTerms({}),
		['node affinity needs an empty term, which matches no node'],
	],
	[
		'a port on one address clashes with the same on all',
		[node('a'), running('old', 'a', listening())],
		listening({hostIP: '10.0.0.1'}),
		['host port 80/TCP is taken by default/old'],
	],
	['another protocol does not clash', [node('a'), running('old', 'a', listening())], listening({protocol: 'UDP'}), []],
	[
		'every shortage is measured',
		[node('a', {pods: 1}), running('old', 'a', {cpu: '3500m'})],
		{cpu: 1, requests: {'example.com/gpu': '1'}},
		[
			'no room for another pod: it has 1 and takes 1',
			'cpu is 500m short: needs 1, with 500m of 4 free',
			'needs 1 example.com/gpu, and the node has none',
		],
	],
	['a request of zero fits an overcommitted node', [node('a'), running('old', 'a', {cpu: 5})], {cpu: 0}, []],
	['a finished pod holds no room', [node('a'), running('old', 'a', {cpu: 4, status: {phase: 'Failed'}})], {cpu: 4}, []],
	[
		'an init container adds to the sidecars before it',
		[node('a')],
		{cpu: 1, initContainers: [asking('2', {restartPolicy: 'Always'}), asking('3')]},
		['cpu is 1 short: needs 5, with 4 of 4 free'],
	],
	[
		'a nominee of equal priority holds its room',
		[node('a'), nominee(0)],
		{cpu: 2},
		['cpu is 1 short: needs 2, with 1 of 4 free, counting default/next nominated there'],
	],
	['a lesser nominee does not', [node('a'), nominee(-1)], {cpu: 2}, []],
	[
		'a gate holds a pod everywhere',
		[node('a')],
		{schedulingGates: [{name: 'quota'}]},
		['held by scheduling gate quota'],
	],
	[
		'a writer does not share an inline disk',
		[node('a'), running('old', 'a', disk(true))],
		disk(false),
		['GCE disk shared is in use by default/old'],
	],
	['readers do', [node('a'), running('old', 'a', disk(true))], disk(true), []],
	[
		'a ReadWriteOncePod claim in use closes every node',
		[...inZones, ...boundClaim('data', {accessModes: ['ReadWriteOncePod']}), running('old', 'b', mounting('data'))],
		mounting('data'),
		['ReadWriteOncePod claim default/data is in use by default/old'],
	],
	[
		'a driver attaches only so many volumes',
		[
			node('a'),
			{
				apiVersion: 'storage.k8s.io/v1',
				kind: 'CSINode',
				metadata: {name: 'a'},
				spec: {drivers: [{name: 'disk', allocatable: {count: 1}}]},
			},
			...boundClaim('one'),
			...boundClaim('two'),
			running('old', 'a', mounting('one')),
		],
		mounting('two'),
		['disk attaches at most 1 volume: 1 in use, 1 more needed'],
	],
	[
		'a volume ties its pod to its nodes',
		[
			...inZones,
			...boundClaim('data', {nodeAffinity: {required: {nodeSelectorTerms: [demand(hostLabel, 'In', 'b')]}}}),
		],
		mounting('data'),
		[`volume data of claim default/data needs ${hostLabel}=b (the node has ${hostLabel}=a)`],
	],
	[
		'and so does its zone label',
		[...inZones, ...boundClaim('data', {labels: {[zoneLabel]: 'b__c'}})],
		mounting('data'),
		[`volume data is in ${zoneLabel}=b or c (the node has a)`],
	],
	[
		'a cordoned zone is still a domain',
		[inZones[0], node('b', {zone: 'b', unschedulable: true}), running('old', 'a', web)],
		spreading(),
		[skewed],
	],
	[
		'unless taints are honoured',
		[inZones[0], node('b', {zone: 'b', unschedulable: true}), running('old', 'a', web)],
		spreading({nodeTaintsPolicy: 'Honor'}),
		[],
	],
	[
		'spread does not count a terminating pod',
		[...inZones, running('old', 'a', {...web, metadata: terminating})],
		spreading(),
		[],
	],
	[
		'nor a pod with another value for matchLabelKeys',
		[...inZones, running('old', 'a', {labels: {app: 'web', version: '1'}})],
		{...spreading({matchLabelKeys: ['version']}), labels: {app: 'web', version: '2'}},
		[],
	],
	[
		'too few domains count as an empty one',
		[inZones[0], running('old', 'a', web)],
		spreading({minDomains: 2}),
		[`spread of app=web: skew would be 2, over maxSkew 1 (${zoneLabel}=a has 1, only 1 domain for minDomains 2)`],
	],
	['spread needs its label', [node('a')], spreading(), [`topology spread needs the label ${zoneLabel}`]],
	[
		'affinity names what is missing',
		[...inZones, running('db', 'b')],
		beside(about('db')),
		[`pod affinity needs a pod matching app=db in ${hostLabel}=a`],
	],
	['the first pod of a group may start anywhere', inZones, beside(about('web')), []],
	[
		'anti-affinity names the pod that is in the way',
		[node('a'), running('db', 'a')],
		antiAffinity('db'),
		[`its anti-affinity keeps it from default/db in ${hostLabel}=a`],
	],
	[
		'anti-affinity is symmetric',
		[node('a'), running('db', 'a', antiAffinity('web'))],
		{},
		[`the anti-affinity of default/db keeps it out of ${hostLabel}=a`],
	],
	["a nominee's anti-affinity alone is overlooked", [node('a'), hostileNominee], {}, []],
	[
		'but counts for a pod with terms of its own',
		[node('a'), hostileNominee],
		antiAffinity('db'),
		[`the anti-affinity of default/next keeps it out of ${hostLabel}=a, counting default/next nominated there`],
	],
	['a term stays in its own namespace', [node('a'), running('db', 'a', {namespace: 'shop'})], antiAffinity('db'), []],
	[
		'unless it selects others',
		[node('a'), namespace('shop', {labels: {team: 'red'}}), running('db', 'a', {namespace: 'shop'})],
		awayFrom(about('db', {namespaceSelector: {matchLabels: {team: 'red'}}})),
		[`its anti-affinity keeps it from shop/db in ${hostLabel}=a`],
	],
	[
		'every failing rule is given, not just the first',
		[node('a', {unschedulable: true, cpu: 1})],
		{cpu: 2},
		['cordoned', 'cpu is 1 short: needs 2, with 1 of 1 free'],
	],
];

for (const [title, objects, options, reasons] of cases) {
	test(title, (t) => {
		const state = stateWith(objects, pod('web', options));
		const subject = state.get('Pod', 'default/web');
		const {nodes, fits} = explain(state, subject);
		t.deepEqual(
			nodes[0].reasons.map((reason) => say(reason)),
			reasons,
		);
		t.is(schedule(state, subject).feasible ?? 0, fits.length);
	});
}
