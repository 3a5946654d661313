import type {Port} from '../../model/api.ts';
import {memoize} from '../../model/memo.ts';
import {hostPortsOf, type Usage} from '../usage.ts';
import {resolvable, type Filter} from './filter.ts';

const isEveryAddress = ({hostIP}: Port) => !hostIP || hostIP === '0.0.0.0';

const clash = (a: Port, b: Port) =>
	a.hostPort === b.hostPort &&
	a.protocol === b.protocol &&
	(a.hostIP === b.hostIP || isEveryAddress(a) || isEveryAddress(b));

const takenPorts = memoize(({pods}: Usage) =>
	pods.flatMap((pod) => hostPortsOf(pod.spec).map((port) => ({pod, port}))),
);

export const hostPorts: Filter = (subject) => {
	const wanted = hostPortsOf(subject.pod.spec);
	if (wanted.length === 0) {
		return undefined;
	}

	return {
		rejections: ({usage}) =>
			takenPorts(usage)
				.filter(({port}) => wanted.some((own) => clash(own, port)))
				.map(({pod, port}) =>
					resolvable(
						"node(s) didn't have free ports for the requested pod ports",
						() => `host port ${port.hostPort}/${port.protocol} is taken by ${pod.key}`,
					),
				),
	};
};
