import {message} from '../../base/message.ts';
import {about, podsIn} from '../touched.ts';
import {degraded, type Check} from './check.ts';

/** New pods that wait for a volume while the old ones serve, as in a rollout. A loss of readiness is told elsewhere. */
export const checkVolumes: Check = ({cluster}, touched) =>
	touched.flatMap(({workload, endings, desired, initialReady, finalReady, agentsOut}) => {
		const hindrance = cluster.hindranceOf(workload);
		if (hindrance?.cause !== 'volume-attachment' || finalReady < Math.min(initialReady - agentsOut, desired)) {
			return [];
		}

		const held = endings.filter(
			({pod, successor}) => successor?.node && successor.phase === 'Pending' && (pod.isReady || pod === successor),
		);
		const text = message('cannot-start-pods', workload, hindrance.text);
		return held.length > 0 ? degraded(['volume-attachment', text], about(workload, podsIn(held)), true) : [];
	});
