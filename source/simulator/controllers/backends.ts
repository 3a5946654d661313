import {isHealthy} from '../../api/pods.ts';
import {podsBehind} from '../../state/webhooks.ts';
import type {World} from '../world.ts';
import {isDead} from './health.ts';

/** Whether a call to a Service is answered. What lies outside the cluster is taken to answer, as is a URL, with no key. */
export function backendOf(world: World, key: string | undefined): 'up' | 'down' | 'unseen' {
	const {state, options} = world;
	const service = key ? state.get('Service', key) : undefined;
	if (key && !service) {
		const isListed = !state.gaps.has('Service') && (!options.isPartial || state.get('Service', 'default/kubernetes'));
		return isListed ? 'down' : 'unseen';
	}

	if (!service?.spec.selector || service.spec.type === 'ExternalName') {
		return 'up';
	}

	// A pod on a machine that has stopped reads as ready for a while, and answers no more for that.
	if (podsBehind(state, service).some((pod) => isHealthy(pod) && !isDead(world, pod.node))) {
		return 'up';
	}

	return state.gaps.has('Pod') ? 'unseen' : 'down';
}
