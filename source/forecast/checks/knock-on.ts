// What the rest of the cluster loses with a workload's last ready pod: DNS, an aggregated API, admission or a way in.
import {keyOf} from '../../api/kinds.ts';
import {isAgent, isHealthy} from '../../api/pods.ts';
import type {Pod, Service} from '../../api/records.ts';
import {groupBy, unique} from '../../base/collections.ts';
import {memoize} from '../../base/memo.ts';
import {message, type Message} from '../../base/message.ts';
import type {ClusterState} from '../../state/state.ts';
import {failsClosed, guardsRecovery, podsBehind, serviceKeyOf, webhooksIn} from '../../state/webhooks.ts';
import {healthyIn} from '../../state/workloads.ts';
import type {Cause} from '../causes.ts';
import {taintHindranceOf} from '../fates.ts';
import {nodesShutDown} from '../rehearse.ts';
import {about, keysOf, podsIn} from '../touched.ts';
import {blocked, degraded, type Check} from './check.ts';
import {checkLocalTraffic} from './local-traffic.ts';
import {checkRewiring, dnsServices} from './rewiring.ts';

/** Something that the cluster relies on, and the pods that provide it. */
type Facility = {readonly cause: Cause; readonly pods: readonly Pod[]; readonly effect: Message};

function podsOfService(state: ClusterState, key: string): readonly Pod[] {
	const service = state.get('Service', key);
	return service ? podsBehind(state, service) : [];
}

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

function admissionIn(state: ClusterState): Facility[] {
	const closed = webhooksIn(state).filter((webhook) => failsClosed(webhook) && guardsRecovery(state, webhook));
	return [...groupBy(closed, (webhook) => serviceKeyOf(webhook) ?? '')].map(([key, webhooks]) => {
		const names = unique(webhooks.map(({name}) => name));
		return {cause: 'webhook', pods: podsOfService(state, key), effect: message('webhooks-fail', names)};
	});
}

const metrics = /metrics|exporter/;

/** A node port may be there only for an agent to be scraped, and those figures go with their node. */
const isEntrance = ({name, spec: {type, ports}}: Service) =>
	type === 'LoadBalancer' ||
	(type === 'NodePort' && !metrics.test(name) && !ports?.every((port) => metrics.test(port.name ?? '')));

const entrancesAmong = memoize((all: readonly Service[]) => all.filter((service) => isEntrance(service)));

/** Agents may go with their node, unless traffic from outside has no others to go to. */
const entrancesIn = (state: ClusterState): Facility[] =>
	entrancesAmong(state.all('Service')).flatMap((service) => {
		const pods = podsBehind(state, service).filter((pod) => isHealthy(pod));
		const cause = pods.length > 1 ? 'all-replicas' : 'one-node';
		return pods.every((pod) => isAgent(pod)) ? {cause, pods, effect: message('service-unserved', service.key)} : [];
	});

/** Those that work, once for all the rehearsals from a base. */
const facilitiesIn = memoize((state: ClusterState) =>
	[dnsIn(state), ...apisIn(state), ...admissionIn(state), ...entrancesIn(state)].flatMap((facility) => {
		const pods = facility.pods.filter((pod) => isHealthy(pod));
		return pods.length > 0 ? {...facility, pods, workloads: unique(pods.map(({workload}) => workload))} : [];
	}),
);

const checkFacilities: Check = ({base, cluster, timeline, actions}) => {
	const stopping = new Set(nodesShutDown(actions));
	const stops = (pod: Pod) => isAgent(pod) && stopping.has(pod.node ?? '');
	// The timeline does not follow a workload that is deleted.
	const lowestOf = (id: string) => timeline.readiness.get(id)?.lowest ?? healthyIn(cluster.state, id);
	return facilitiesIn(base.settled.state)
		.filter(({pods}) => pods.every((pod) => stops(pod) || lowestOf(pod.workload) === 0))
		.map(({cause, pods, workloads, effect}) => {
			const isLasting = workloads.every((id) => healthyIn(cluster.state, id) === 0);
			return degraded([cause, message('facility-lost', workloads, isLasting, effect)], about(workloads[0]!, pods));
		});
};

/** The taint manager deletes pods in its own time, so its refusal is no obstacle that an action meets. */
const checkTaintEvictions: Check = (rehearsal, touched) =>
	touched.flatMap(({workload, endings}) => {
		const kept = podsIn(endings.filter(({pod, fate}) => fate === 'blocked' && taintHindranceOf(pod, rehearsal)));
		const hindrance = kept[0] && taintHindranceOf(kept[0], rehearsal);
		const text = hindrance && message('pods-unevictable', keysOf(kept), message('hindered', hindrance.text));
		return text ? blocked(['webhook', text], about(workload, kept)) : [];
	});

export const checkKnockOn: Check = (...given) =>
	[checkFacilities, checkTaintEvictions, checkRewiring, checkLocalTraffic].flatMap((check) => check(...given));
