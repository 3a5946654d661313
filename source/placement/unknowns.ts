import type {Kind} from '../api/kinds.ts';
import {affinityTermsOf} from '../api/pods.ts';
import type {Pod} from '../api/records.ts';
import {requirementsOf} from '../api/selector.ts';
import {message, type Message} from '../base/message.ts';
import type {ClusterState} from '../state/state.ts';
import {namespaceNameLabel} from './affinity-terms.ts';
import {mountsOf, problemOf} from './claims.ts';

const readsNamespaceLabels = ({spec}: Pod) =>
	affinityTermsOf(spec).some(
		({namespaceSelector}) =>
			namespaceSelector && requirementsOf(namespaceSelector).some(({key}) => key !== namespaceNameLabel),
	);

/** Something that is not modelled or could not be read, and what it concerns. */
export type Doubt = {
	readonly text: Message;
	readonly workload?: string;
	/** `namespace/name`, where it is about one pod of the workload. */
	readonly pod?: string;
	/** The kind that could not all be read, where that is the whole of it. */
	readonly gap?: Kind;
	/** All is known, but for how the scheduler draws lots. */
	readonly isChance?: boolean;
};

/** What bears on where a pod can go, and is not modelled or could not be read. */
export function doubtsOf(state: ClusterState, pod: Pod): Doubt[] {
	const {workload, spec} = pod;
	const doubts: Doubt[] = [];
	if (spec.schedulerName !== 'default-scheduler') {
		doubts.push({text: message('other-scheduler', workload, spec.schedulerName), workload});
	}

	if (spec.resourceClaims) {
		doubts.push({text: message('dynamic-resources', workload), workload});
	}

	if (spec.podGroup) {
		doubts.push({text: message('pod-group', workload, spec.podGroup), workload});
	}

	const lacksNamespaces = state.gaps.has('Namespace') || state.count('Namespace') === 0;
	if (lacksNamespaces && [pod, ...state.podsWithTermsAbout(pod)].some((each) => readsNamespaceLabels(each))) {
		doubts.push({text: message('namespace-labels-unknown', workload), workload});
	}

	const mounts = mountsOf(state, pod);
	for (const mount of mounts) {
		const text = problemOf(state, pod, mount)?.unknown;
		if (text) {
			doubts.push({text, workload, pod: pod.key});
		}
	}

	for (const [kind, reason] of state.gaps) {
		if (kind === 'Node' || kind === 'Pod' || (kind === 'CSINode' && mounts.some(({volume}) => volume?.spec.csi))) {
			doubts.push({text: message('placed-with-gap', kind, reason), gap: kind});
		}
	}

	return doubts;
}
