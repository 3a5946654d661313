import type {PodSpec, Port} from '../../api/objects.ts';
import {formatAmount} from '../../api/quantity.ts';
import {isSidecar, requestedBy, requestsOf} from '../../api/requests.ts';
import {memoize} from '../../base/memo.ts';
import {message, type Message} from '../../base/message.ts';
import type {Usage} from '../../state/usage.ts';
import {none} from '../subject.ts';
import {resolvable, type Filter, type Rejection} from './filter.ts';

function usedOf(usage: Usage, resource: string): number {
	if (resource === 'cpu') {
		return usage.cpu;
	}

	return resource === 'memory' ? usage.memory : (requestedBy(usage.pods)[resource] ?? 0);
}

function describeShortage(resource: string, wanted: number, used: number, allocatable: number): Message {
	const format = (amount: number) => formatAmount(resource, amount);
	if (allocatable === 0) {
		return message('resource-absent', resource, format(wanted));
	}

	const free = format(Math.max(0, allocatable - used));
	const short = format(wanted + used - allocatable);
	return message('resource-short', resource, {short, free, wanted: format(wanted), total: format(allocatable)});
}

/** A request of zero fits even a node that is overcommitted. */
const demandsOf = memoize((spec: PodSpec) =>
	Object.entries(requestsOf(spec))
		.filter(([, wanted]) => wanted > 0)
		.map(([resource, wanted]) => ({resource, wanted, reason: `Insufficient ${resource}`})),
);

export const resources: Filter = ({pod, dialect}) => {
	const requests = demandsOf(pod.spec);
	const shortage = ({resource, wanted, reason}: (typeof requests)[number], used: number, allocatable: number) => ({
		reason,
		isUnresolvable: dialect.skipsSmallNodes && wanted > allocatable,
		describe: () => describeShortage(resource, wanted, used, allocatable),
	});
	const full = (count: number, most: number) =>
		resolvable('Too many pods', () => message('node-full-of-pods', count, most));
	return {
		basis: 'node',
		isEachCounted: true,
		rejections({node, usage}) {
			const mostPods = node.allocatable.pods ?? 0;
			let found: readonly Rejection[] = usage.count < mostPods ? none : [full(usage.count, mostPods)];
			for (const request of requests) {
				const allocatable = node.allocatable[request.resource] ?? 0;
				const used = usedOf(usage, request.resource);
				if (request.wanted > allocatable - used) {
					found = [...found, shortage(request, used, allocatable)];
				}
			}

			return found;
		},
	};
};

const portReason = "node(s) didn't have free ports for the requested pod ports";

const isEveryAddress = ({hostIP}: Port) => !hostIP || hostIP === '0.0.0.0';

const clash = (a: Port, b: Port) =>
	a.hostPort === b.hostPort &&
	a.protocol === b.protocol &&
	(a.hostIP === b.hostIP || isEveryAddress(a) || isEveryAddress(b));

/** Any other init container's ports are free again before the pod runs. */
export const portsOf = memoize(({initContainers = [], containers}: PodSpec) =>
	[...initContainers.filter((container) => isSidecar(container)), ...containers].flatMap((container) =>
		(container.ports ?? []).map((port) => ({port, isOfSidecar: !containers.includes(container)})),
	),
);

const takenPorts = memoize(({pods}: Usage) => pods.flatMap((pod) => portsOf(pod.spec).map((held) => ({pod, ...held}))));

export const hostPorts: Filter = (subject) => {
	const counts = ({isOfSidecar}: {isOfSidecar: boolean}) => !isOfSidecar || subject.dialect.countsSidecarPorts;
	const wanted = portsOf(subject.pod.spec).filter((own) => counts(own));
	if (wanted.length === 0) {
		return undefined;
	}

	return {
		basis: 'node',
		rejections: ({usage}) =>
			takenPorts(usage)
				.filter((taken) => counts(taken) && wanted.some((own) => clash(own.port, taken.port)))
				.map(({pod, port}) =>
					resolvable(portReason, () => message('port-taken', `${port.hostPort}/${port.protocol}`, pod.key)),
				),
	};
};
