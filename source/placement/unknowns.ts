import type {Kind} from '../model/kinds.ts';
import {affinityTermsOf} from '../model/pods.ts';
import type {Pod} from '../model/records.ts';
import {requirementsOf} from '../model/selector.ts';
import type {ClusterState} from '../model/state.ts';
import {namespaceNameLabel} from './affinity-terms.ts';
import {mountsOf, problemOf} from './claims.ts';

const readsNamespaceLabels = ({spec}: Pod) =>
	affinityTermsOf(spec).some(
		({namespaceSelector}) =>
			namespaceSelector && requirementsOf(namespaceSelector).some(({key}) => key !== namespaceNameLabel),
	);

/** What bears on where a pod can go, and is not modelled or could not be read. */
export function unknownsOf(state: ClusterState, pod: Pod): string[] {
	const {schedulerName, resourceClaims} = pod.spec;
	const mounts = mountsOf(state, pod);
	const needed: Kind[] = ['Node', 'Pod'];
	if (mounts.some(({volume}) => volume?.spec.csi)) {
		needed.push('CSINode');
	}

	const lacksNamespaces =
		(state.gaps.has('Namespace') || state.count('Namespace') === 0) &&
		[pod, ...state.podsWithTermsAbout(pod)].some((each) => readsNamespaceLabels(each));
	return [
		schedulerName !== 'default-scheduler' && `${pod.workload} is placed by ${schedulerName}, whose rules are not known`,
		resourceClaims && `${pod.workload} has dynamic resource claims, which are not modelled`,
		lacksNamespaces && `an affinity rule about ${pod.workload} selects namespaces by labels that are not known`,
		...mounts.map((mount) => problemOf(state, pod, mount)?.unknown),
		...needed.map((kind) => state.gaps.has(kind) && `not every ${kind} could be read: ${state.gaps.get(kind)}`),
	].filter((text) => typeof text === 'string');
}
