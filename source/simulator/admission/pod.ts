import type {Labels, PodAffinity, PodSpec, ResourceNeeds, Toleration} from '../../api/objects.ts';
import {affinityTermsOf} from '../../api/pods.ts';
import {readPodSpec} from '../../api/read/pod-spec.ts';
import type {Pod} from '../../api/records.ts';
import {isTolerated} from '../../api/taints.ts';
import {memoize} from '../../base/memo.ts';
import {selectorOf, type Keyed} from '../../placement/affinity-terms.ts';
import {checkQuotas} from '../controllers/quota.ts';
import type {World} from '../world.ts';
import {withLimitRanges} from './limit-range.ts';
import {checkPodSecurity} from './pod-security.ts';
import {checkServiceAccount, withPriority, withRuntime} from './references.ts';
import {containersOf} from './validation.ts';

const keyedRulesOf = memoize((spec: PodSpec) => {
	const rules: Keyed[] = [...affinityTermsOf(spec), ...(spec.topologySpreadConstraints ?? [])];
	return rules.filter((rule) => rule.matchLabelKeys ?? rule.mismatchLabelKeys);
});

/** Turns `matchLabelKeys` and `mismatchLabelKeys` into requirements on the pod's own values. */
function withLabelKeys(spec: PodSpec, labels: Labels): PodSpec {
	if (keyedRulesOf(spec).every((rule) => selectorOf(rule, labels) === rule.labelSelector)) {
		return spec;
	}

	const merge = <Rule extends Keyed>(rule: Rule): Rule => ({...rule, labelSelector: selectorOf(rule, labels)});
	const mergeAll = (affinity: PodAffinity | undefined): PodAffinity | undefined =>
		affinity && {
			requiredDuringSchedulingIgnoredDuringExecution: affinity.requiredDuringSchedulingIgnoredDuringExecution?.map(
				(term) => merge(term),
			),
			preferredDuringSchedulingIgnoredDuringExecution: affinity.preferredDuringSchedulingIgnoredDuringExecution?.map(
				(term) => ({...term, podAffinityTerm: merge(term.podAffinityTerm)}),
			),
		};
	const {affinity} = spec;
	return {
		...spec,
		topologySpreadConstraints: spec.topologySpreadConstraints?.map((constraint) => merge(constraint)),
		affinity: affinity && {
			...affinity,
			podAffinity: mergeAll(affinity.podAffinity),
			podAntiAffinity: mergeAll(affinity.podAntiAffinity),
		},
	};
}

export const notReadyKey = 'node.kubernetes.io/not-ready';
export const unreachableKey = 'node.kubernetes.io/unreachable';

const lacksRequests = (needs: ResourceNeeds | undefined) =>
	Object.keys(needs?.limits ?? {}).some((name) => needs?.requests?.[name] === undefined);

/** A limit stands in for a missing request. For the pod as a whole, only where no container requests that resource. */
function withRequests(spec: PodSpec): PodSpec {
	const all = containersOf(spec);
	if (![spec, ...all].some(({resources}) => lacksRequests(resources))) {
		return spec;
	}

	const fill = <Holder extends {resources?: ResourceNeeds}>(holder: Holder, limits = holder.resources?.limits) => ({
		...holder,
		resources: {...holder.resources, requests: {...limits, ...holder.resources?.requests}},
	});
	const podLimits = Object.entries(spec.resources?.limits ?? {}).filter(([name]) =>
		all.every(({resources}) => (resources?.requests?.[name] ?? resources?.limits?.[name]) === undefined),
	);
	return {
		...fill(spec, Object.fromEntries(podLimits)),
		containers: spec.containers.map((container) => fill(container)),
		initContainers: spec.initContainers?.map((container) => fill(container)),
	};
}

function withDefaultTolerations(spec: PodSpec): PodSpec {
	const covers = ({key, effect}: Toleration, wanted: string) =>
		isTolerated({key: wanted, effect: 'NoExecute'}, [{key, effect}]);
	const added = [notReadyKey, unreachableKey]
		.filter((key) => !spec.tolerations?.some((toleration) => covers(toleration, key)))
		.map((key) => ({key, operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 300}));
	return added.length > 0 ? {...spec, tolerations: [...(spec.tolerations ?? []), ...added]} : spec;
}

const withPodDefaults = memoize((spec: PodSpec) => withDefaultTolerations(withRequests(spec)));

/** The spec that a new pod is stored with. Throws if the pod is refused. */
export function admitPod(world: World, pod: Pod): PodSpec {
	world.relyOn(['LimitRange', 'ResourceQuota'], pod.namespace);
	const limited = withLimitRanges(world.state, pod, withPodDefaults(pod.spec));
	checkServiceAccount(world, pod);
	const admitted = withLabelKeys(withRuntime(world, pod, withPriority(world, pod, limited)), pod.labels);
	// Each step returns what it was given if it has nothing to add, which spares most replacements the interning.
	const spec = admitted === pod.spec ? pod.spec : readPodSpec(admitted);
	const record = spec === pod.spec ? pod : {...pod, spec};
	checkPodSecurity(world, record);
	world.admit({operation: 'CREATE', record});
	checkQuotas(world, record);
	return spec;
}
