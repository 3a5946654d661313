import {zoneLabel} from '../../api/nodes.ts';
import type {Node} from '../../api/records.ts';
import {labelOf} from '../../api/selector.ts';
import {message} from '../../base/message.ts';
import {mountsOf} from '../claims.ts';
import {none} from '../subject.ts';
import {unresolvable, type Filter} from './filter.ts';

const regionLabel = 'topology.kubernetes.io/region';

/** Each label that places a volume, with the one that stands in for it on a node that lacks it. */
const topologyLabels = [
	['failure-domain.beta.kubernetes.io/zone', zoneLabel],
	['failure-domain.beta.kubernetes.io/region', regionLabel],
	[zoneLabel, zoneLabel],
	[regionLabel, regionLabel],
] as const;

const hasTopology = ({labels}: Node) => topologyLabels.some(([key]) => labelOf(labels, key) !== undefined);

export const volumeZone: Filter = ({state, pod}) => {
	const demands = mountsOf(state, pod).flatMap(({volume}) =>
		topologyLabels.flatMap(([key, standIn]) => {
			const values = volume && labelOf(volume.labels, key)?.split('__');
			return volume && values && !values.includes('') ? {volume, key, standIn, values} : [];
		}),
	);
	if (demands.length === 0) {
		return undefined;
	}

	return {
		rejections: ({node}) =>
			(hasTopology(node) ? demands : none).flatMap(({volume, key, standIn, values}) => {
				const value = labelOf(node.labels, key) ?? labelOf(node.labels, standIn);
				const describe = () => message('volume-elsewhere', volume.name, key, values, value);
				return value !== undefined && values.includes(value)
					? none
					: unresolvable('node(s) had no available volume zone', describe);
			}),
	};
};
