import test from 'ava';
import {audit} from '../../source/audit/audit.ts';
import {readAutoscalerStatus} from '../../source/api/read/autoscaler-status.ts';
import {readAs} from '../../source/api/read/index.ts';
import {forecast} from '../../source/forecast/forecast.ts';
import {say} from '../../source/words/say.ts';
import {deployment, zoneLabel} from '../support/manifests.js';
import {clusterOf, drain, nodes, volumeOn} from './_cluster.js';

const web = (options) => deployment('web', {replicas: 2, cpu: 3, ...options});
const inPool = (name) => ({labels: {'eks.amazonaws.com/nodegroup': name}});

async function notesOf(cluster, action = drain('a')) {
	const {verdict, notes} = await forecast(cluster, [action]);
	return `${verdict}: ${notes.map((note) => say(note)).join(' ')}`;
}

async function withGroups(groups, ...stages) {
	const cluster = await clusterOf(...stages);
	const nodeGroups = groups.map(([name, maxSize, status = 'NoActivity']) => ({
		name,
		health: {status: 'Healthy', cloudProviderTarget: 2, minSize: 1, maxSize},
		scaleUp: {status},
	}));
	cluster.state.put(await readAutoscalerStatus({data: {status: JSON.stringify({nodeGroups})}}));
	return cluster;
}

test('cluster-autoscaler: the group whose node would fit is named, and the verdict stands', async (t) => {
	const machines = [...nodes('a b', inPool('general')), ...nodes('c', {cpu: 1, ...inPool('general-small')})];
	const notesWith = async (...general) =>
		notesOf(
			await withGroups(
				[
					['eks-general-small-1f', 9],
					['eks-general-2c', ...general],
				],
				machines,
				web(),
			),
		);
	t.regex(
		await notesWith(5),
		/^degraded: .* eks-general-2c \(2 of at most 5\) would likely add a node .* 3 to 5 minutes/,
	);
	t.regex(await notesWith(2), /eks-general-2c .* no node .* maximum size/);
	t.regex(await notesWith(5, 'Backoff'), /no node .* backing off/);
});

test('a node comes where the volume is, and not in a zone that is lost', async (t) => {
	const volumes = [{name: 'data', persistentVolumeClaim: {claimName: 'data'}}];
	const objects = [...volumeOn('data', zoneLabel, 'b'), web({replicas: 1, volumes})];
	const cluster = await withGroups([['eks-general-2c', 5]], nodes('a b', inPool('general')), objects);
	t.regex(await notesOf(cluster, drain('b')), /add a node in zone b /);
	t.notRegex(await notesOf(cluster, {type: 'outage', nodes: ['b']}), /likely/);
	const {findings} = await audit(cluster);
	t.regex(say(findings.find(({cause}) => cause === 'pinned-volume').notes[0]), /add a node in zone b /);
});

test('Karpenter: the heaviest pool that suits the pod and is within its limits is named', async (t) => {
	const notesWith = async (pools, options) => {
		const cluster = await clusterOf(nodes('a b', {labels: {team: 'shop'}}), web(options));
		for (const [name, {template = {}, ...spec}] of Object.entries(pools)) {
			const object = {metadata: {name}, spec: {...spec, template: {spec: template}}, status: {resources: {cpu: '8'}}};
			cluster.state.put(readAs('NodePool', object));
		}

		return notesOf(cluster);
	};

	const tainted = {weight: 90, template: {taints: [{key: 'gpu', effect: 'NoSchedule'}]}};
	t.regex(await notesWith({plain: {}, heavy: {weight: 5}, tainted, fixed: {replicas: 1}}), /pool heavy would likely/);
	t.regex(await notesWith({full: {limits: {cpu: '10'}}}), /pool full would add no node .* limit of cpu=10/);
	const forShop = {nodeSelector: {team: 'shop'}};
	const teams = {template: {requirements: [{key: 'team', operator: 'In', values: ['pay', 'shop']}]}};
	t.regex(await notesWith({plain: {weight: 9}, teams}, forShop), /pool teams would likely/);
	t.is(await notesWith({plain: {}}, forShop), 'degraded: ');
});
