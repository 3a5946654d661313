import {keyOf} from '../../api/kinds.ts';
import {isHealthy} from '../../api/pods.ts';
import {missingPortOf, podsBehind, type Address} from '../../state/webhooks.ts';
import type {World} from '../world.ts';
import {isDead} from './health.ts';

export type Backend = 'up' | 'down' | 'unseen';

/** Whether a call to a Service is answered. What lies outside the cluster is taken to answer, as is a URL. */
export function backendOf(world: World, address: Address | undefined): Backend {
	if (!address) {
		return 'up';
	}

	const {state, options} = world;
	const service = state.get('Service', keyOf(address));
	if (!service) {
		const isListed = !state.gaps.has('Service') && (!options.isPartial || state.get('Service', 'default/kubernetes'));
		return isListed ? 'down' : 'unseen';
	}

	if (missingPortOf(state, address) !== undefined) {
		return 'down';
	}

	if (!service.spec.selector || service.spec.type === 'ExternalName') {
		return 'up';
	}

	// A pod on a machine that has stopped reads as ready for a while, and answers no more for that.
	if (podsBehind(state, service).some((pod) => isHealthy(pod) && !isDead(world, pod.node))) {
		return 'up';
	}

	return state.gaps.has('Pod') ? 'unseen' : 'down';
}
