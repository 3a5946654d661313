import type {PodSpec, Port} from '../../api/objects.ts';
import {memoize} from '../../base/memo.ts';
import {isSidecar} from '../../api/requests.ts';
import {message} from '../../base/message.ts';
import type {Usage} from '../../state/usage.ts';
import {resolvable, type Filter} from './filter.ts';

const reason = "node(s) didn't have free ports for the requested pod ports";

const isEveryAddress = ({hostIP}: Port) => !hostIP || hostIP === '0.0.0.0';

const clash = (a: Port, b: Port) =>
	a.hostPort === b.hostPort &&
	a.protocol === b.protocol &&
	(a.hostIP === b.hostIP || isEveryAddress(a) || isEveryAddress(b));

/** Any other init container's ports are free again before the pod runs. */
const portsOf = memoize(({initContainers = [], containers}: PodSpec) =>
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
		rejections: ({usage}) =>
			takenPorts(usage)
				.filter((taken) => counts(taken) && wanted.some((own) => clash(own.port, taken.port)))
				.map(({pod, port}) =>
					resolvable(reason, () => message('port-taken', `${port.hostPort}/${port.protocol}`, pod.key)),
				),
	};
};
