// Under a `Local` traffic policy a node sends a Service's traffic to its own pods, or drops it.
import {isActive, isAgent, isHealthy} from '../../api/pods.ts';
import type {Pod, Service} from '../../api/records.ts';
import {matches} from '../../api/selector.ts';
import {groupBy, unique} from '../../base/collections.ts';
import {memoize} from '../../base/memo.ts';
import {message, type Message} from '../../base/message.ts';
import {selectorIn} from '../../state/indexes.ts';
import type {ClusterState} from '../../state/state.ts';
import {podsBehind} from '../../state/webhooks.ts';
import type {Rehearsal} from '../rehearse.ts';
import {current} from '../fates.ts';
import {about, podsIn, type Touched} from '../touched.ts';
import {degraded, unknown, type Check} from './check.ts';

const isLocalInside = ({spec}: Service) => spec.internalTrafficPolicy === 'Local';

/** A load balancer checks each node's health and turns away from it. Nothing does that for a bare node port. */
const isLocalOutside = ({spec}: Service) => spec.externalTrafficPolicy === 'Local' && spec.type === 'NodePort';

const localAmong = memoize((all: readonly Service[]) =>
	all.filter((each) => isLocalInside(each) || isLocalOutside(each)),
);

const endpointsIn = memoize((state: ClusterState) =>
	localAmong(state.all('Service')).map((service) => {
		const pods = podsBehind(state, service).filter((pod) => isHealthy(pod));
		return {service, byNode: groupBy(pods, ({node = ''}) => node), workloads: new Set(pods.map((pod) => pod.workload))};
	}),
);

const isEndpointOf = (service: Service, pod: Pod) =>
	pod.namespace === service.namespace && matches(selectorIn(service), pod.labels);

/** Whether a node that still runs goes without a pod of the Service while someone there may call it. */
function isStranded(
	{base, cluster, timeline, nodesOut}: Rehearsal,
	service: Service,
	node: string,
	old: readonly Pod[],
) {
	const isEndpoint = (pod: Pod) => isEndpointOf(service, pod);
	const now = cluster.state.podsOn(node);
	const serving = now.filter((pod) => isEndpoint(pod) && isHealthy(pod));
	if (
		serving.some(({uid}) => old.some((pod) => pod.uid === uid)) ||
		cluster.state.get('Node', node)?.ready !== 'True'
	) {
		return false;
	}

	const leftAt = ({uid}: Pod) => timeline.moves.find(({pod}) => pod.uid === uid)?.at ?? cluster.now();
	const lostAt = Math.max(...old.map((pod) => leftAt(pod)));
	if (serving.some(({readinessChangedAt = 0}) => readinessChangedAt <= lostAt)) {
		return false;
	}

	// Every node has its agents, so only those of the Service's own namespace are taken for its clients.
	const mayCall = (pod: Pod) =>
		isActive(pod) && !isEndpoint(pod) && (pod.namespace === service.namespace || !isAgent(pod));
	const hasClients = () =>
		now.some((pod) => mayCall(pod)) ||
		base.settled.state.podsOn(node).some((pod) => mayCall(pod) && leftAt(pod) > lostAt);
	return (isLocalOutside(service) && !nodesOut.has(node)) || (isLocalInside(service) && hasClients());
}

const checkStranded: Check = (rehearsal, touched) => {
	return endpointsIn(rehearsal.base.settled.state).flatMap(({service, byNode, workloads}) => {
		// A DaemonSet's pods stay through a drain and fall with their node, which spares a walk over every node.
		const isHit = touched.some(
			({workload, endings, agentsOut, initialReady, minReady}) =>
				workloads.has(workload) && (endings.some(({move}) => move) || minReady < initialReady - agentsOut),
		);
		const stranded = isHit ? [...byNode].filter(([node, pods]) => isStranded(rehearsal, service, node, pods)) : [];
		const [nodes, pods] = [stranded.map(([node]) => node), stranded.flatMap(([, pods]) => pods)];
		const text = message('local-traffic-dropped', service.key, nodes);
		return pods[0] ? degraded(['local-traffic', text], about(pods[0].workload, pods)) : [];
	});
};

/** Workloads that move out of a Service's reach. One that already ran a pod out of it is taken not to call it. */
function strays({base, cluster}: Rehearsal, touched: readonly Touched[]) {
	const before = base.settled.state;
	const inside = endpointsIn(before).filter(({service}) => isLocalInside(service));
	return inside.flatMap(({service, byNode, workloads}) => {
		const isServed = (node: string) =>
			byNode.has(node) || cluster.state.podsOn(node).some((pod) => isEndpointOf(service, pod) && isHealthy(pod));
		const isAstray = (pod: Pod | undefined) =>
			pod?.node && !isAgent(pod) && current(cluster.state, pod) && !isServed(pod.node);
		return touched.flatMap(({workload, endings}) => {
			const moved = endings.filter(({move, successor}) => move && isAstray(successor));
			const isWithin = () =>
				before.podsOf(workload).every((pod) => !pod.node || !isActive(pod) || byNode.has(pod.node));
			if (!moved[0] || workloads.has(workload) || !isWithin()) {
				return [];
			}

			const nodes = unique(moved.map(({successor}) => successor?.node ?? ''));
			const text = message('local-traffic-left', workload, nodes, service.key);
			// Unrelated add-ons share kube-system.
			const isNeighbour = moved[0].pod.namespace === service.namespace && service.namespace !== 'kube-system';
			return {text, concern: about(workload, podsIn(moved)), isNeighbour};
		});
	});
}

/** No object says who calls a Service. Its own namespace is likely to, so that is a doubt, and any other gets a note. */
export const checkLocalTraffic: Check = (rehearsal, touched) => [
	...checkStranded(rehearsal, touched),
	...strays(rehearsal, touched).flatMap(({text, concern, isNeighbour}) =>
		isNeighbour ? unknown(['local-traffic', text], concern) : [],
	),
];

const mostNotes = 3;

export const localTrafficNotes = (rehearsal: Rehearsal, touched: readonly Touched[]): Message[] =>
	strays(rehearsal, touched)
		.flatMap(({text, isNeighbour}) => (isNeighbour ? [] : text))
		.slice(0, mostNotes);
