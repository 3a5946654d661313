// Under a `Local` traffic policy a node sends a Service's traffic to its own pods, or drops it.
import {isActive, isAgent, isHealthy} from '../../api/pods.ts';
import type {Pod, Service} from '../../api/records.ts';
import {matches} from '../../api/selector.ts';
import {groupBy} from '../../base/collections.ts';
import {memoize} from '../../base/memo.ts';
import {message} from '../../base/message.ts';
import {selectorIn} from '../../state/indexes.ts';
import type {ClusterState} from '../../state/state.ts';
import {podsBehind} from '../../state/webhooks.ts';
import type {Rehearsal} from '../rehearse.ts';
import {about} from '../touched.ts';
import {degraded, type Check} from './check.ts';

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

/** Whether a node that still runs goes without a pod of the Service while someone there may call it. */
function isStranded(
	{base, cluster, timeline, nodesOut}: Rehearsal,
	service: Service,
	node: string,
	old: readonly Pod[],
) {
	const isEndpoint = (pod: Pod) => pod.namespace === service.namespace && matches(selectorIn(service), pod.labels);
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

export const checkLocalTraffic: Check = (rehearsal, touched) => {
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
