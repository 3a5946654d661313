import {affinityTermsOf} from '../api/pods.ts';
import type {Pod} from '../api/records.ts';
import {requirementsOf} from '../api/selector.ts';
import type {ClusterState} from '../state/state.ts';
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
	const unknowns: string[] = [];
	if (schedulerName !== 'default-scheduler') {
		unknowns.push(`${pod.workload} is placed by ${schedulerName}, whose rules are not known`);
	}

	if (resourceClaims) {
		unknowns.push(`${pod.workload} has dynamic resource claims, which are not modelled`);
	}

	const lacksNamespaces = state.gaps.has('Namespace') || state.count('Namespace') === 0;
	if (lacksNamespaces && [pod, ...state.podsWithTermsAbout(pod)].some((each) => readsNamespaceLabels(each))) {
		unknowns.push(`an affinity rule about ${pod.workload} selects namespaces by labels that are not known`);
	}

	const mounts = mountsOf(state, pod);
	for (const mount of mounts) {
		const {unknown} = problemOf(state, pod, mount) ?? {};
		if (unknown !== undefined) {
			unknowns.push(unknown);
		}
	}

	for (const [kind, reason] of state.gaps) {
		if (kind === 'Node' || kind === 'Pod' || (kind === 'CSINode' && mounts.some(({volume}) => volume?.spec.csi))) {
			unknowns.push(`not every ${kind} could be read: ${reason}`);
		}
	}

	return unknowns;
}
