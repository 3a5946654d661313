// What the rest of the cluster loses with a workload's last ready pod: DNS, an aggregated API, or admission.
import {keyOf} from '../../api/kinds.ts';
import {isHealthy} from '../../api/pods.ts';
import type {Pod} from '../../api/records.ts';
import {groupBy, unique} from '../../base/collections.ts';
import {memoize} from '../../base/memo.ts';
import {message, type Message} from '../../base/message.ts';
import type {ClusterState} from '../../state/state.ts';
import {
	covers,
	failsClosed,
	podsBehind,
	selectsNamespace,
	serviceKeyOf,
	webhooksIn,
	type Verb,
	type Webhook,
} from '../../state/webhooks.ts';
import {countHealthy} from '../../state/workloads.ts';
import type {Cause} from '../causes.ts';
import {about} from '../touched.ts';
import {degraded, type Check} from './check.ts';
import {checkLocalTraffic} from './local-traffic.ts';

/** Something that the cluster relies on, and the pods that provide it. */
type Facility = {readonly cause: Cause; readonly pods: readonly Pod[]; readonly effect: Message};

function podsOfService(state: ClusterState, key: string): readonly Pod[] {
	const service = state.get('Service', key);
	return service ? podsBehind(state, service) : [];
}

const dnsServices = ['kube-system/kube-dns', 'kube-system/coredns', 'openshift-dns/dns-default'];
const dnsLabels = [{'k8s-app': 'kube-dns'}, {'k8s-app': 'coredns'}, {app: 'coredns'}] as const;

function dnsIn(state: ClusterState): Facility {
	const candidates = [
		...dnsServices.map((key) => podsOfService(state, key)),
		...dnsLabels.map((matchLabels) => state.podsMatching('kube-system', {matchLabels})),
	];
	return {cause: 'cluster-dns', pods: candidates.find((pods) => pods.length > 0) ?? [], effect: message('dns-fails')};
}

function apisIn(state: ClusterState): Facility[] {
	const byService = groupBy(state.all('APIService'), ({spec}) => (spec.service ? keyOf(spec.service) : ''));
	return [...byService].map(([key, apis]) => {
		const names = apis.map(({name}) => name);
		return {cause: 'api-service', pods: podsOfService(state, key), effect: message('api-unavailable', names)};
	});
}

const podVerbs = [undefined, 'eviction', 'binding'].map((subresource): Verb => ({
	operation: 'CREATE',
	kind: 'Pod',
	subresource,
}));

/** A webhook about other kinds, or about namespaces that have no pods, holds up no one's recovery. */
const guardsRecovery = (state: ClusterState, webhook: Webhook) =>
	covers(webhook, {operation: 'UPDATE', kind: 'Node'}) ||
	(podVerbs.some((verb) => covers(webhook, verb)) &&
		state.namespacesWithPods().some((name) => selectsNamespace(state, webhook, name)));

function admissionIn(state: ClusterState): Facility[] {
	const closed = webhooksIn(state).filter((webhook) => failsClosed(webhook) && guardsRecovery(state, webhook));
	return [...groupBy(closed, (webhook) => serviceKeyOf(webhook) ?? '')].map(([key, webhooks]) => {
		const names = unique(webhooks.map(({name}) => name));
		return {cause: 'webhook', pods: podsOfService(state, key), effect: message('webhooks-fail', names)};
	});
}

/** Those that work, once for all the rehearsals from a base. */
const facilitiesIn = memoize((state: ClusterState) =>
	[dnsIn(state), ...apisIn(state), ...admissionIn(state)].flatMap((facility) => {
		const pods = facility.pods.filter((pod) => isHealthy(pod));
		return pods.length > 0 ? {...facility, pods, workloads: unique(pods.map(({workload}) => workload))} : [];
	}),
);

const checkFacilities: Check = ({base, cluster, timeline}) => {
	// The timeline does not follow a workload that is deleted.
	const lowestOf = (id: string) => timeline.readiness.get(id)?.lowest ?? countHealthy(cluster.state.podsOf(id));
	return facilitiesIn(base.settled.state)
		.filter(({workloads}) => workloads.every((id) => lowestOf(id) === 0))
		.map(({cause, pods, workloads, effect}) => {
			const isLasting = workloads.every((id) => countHealthy(cluster.state.podsOf(id)) === 0);
			return degraded([cause, message('facility-lost', workloads, isLasting, effect)], about(workloads[0]!, pods));
		});
};

export const checkKnockOn: Check = (...given) => [...checkFacilities(...given), ...checkLocalTraffic(...given)];
