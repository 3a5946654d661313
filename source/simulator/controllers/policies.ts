// Admission policies that deny. No expression is evaluated: one is taken to admit what it is seen to have admitted.
import type {Pod, RecordOf} from '../../api/records.ts';
import {memoizePair} from '../../base/memo.ts';
import {message} from '../../base/message.ts';
import {covers} from '../../state/webhooks.ts';
import {ownerIdOf} from '../../state/workloads.ts';
import {isSelected, subjectOf} from '../admission/selection.ts';
import {ControllerMemory, type Controller, type Request, type World} from '../world.ts';
import {predecessorsOf} from './predecessors.ts';

type Policy = RecordOf<'ValidatingAdmissionPolicy'>;
type Binding = RecordOf<'ValidatingAdmissionPolicyBinding'>;
type Match = NonNullable<Binding['spec']['matchResources']>;

/** A platform's own guard the platform, and Gatekeeper's repeat its webhook, which is taken to admit. */
const isShipped = ({name, labels}: Policy) =>
	/^(?:aks-managed|eks|gatekeeper|gke|openshift)-|\.(?:gke|openshift)\.io$/.test(name) ||
	labels['addonmanager.kubernetes.io/mode'] !== undefined;

const denyingAmong = memoizePair((policies: readonly Policy[], bindings: readonly Binding[]) =>
	bindings.flatMap((binding) => {
		const policy = policies.find(({name}) => name === binding.spec.policyName);
		const isDenying = binding.spec.validationActions?.includes('Deny');
		return isDenying && policy?.spec.matchConstraints?.resourceRules && !isShipped(policy) ? {policy, binding} : [];
	}),
);

/** A binding with no rules of its own leaves its policy's as they are. */
function mayMatch(world: World, match: Match | undefined, request: Request): boolean {
	const {operation, record, subresource} = request;
	const isListedIn = (all: Match['resourceRules']) => {
		const rules = all?.filter(({resourceNames}) => resourceNames?.includes(record.name) ?? true);
		return covers({rules}, {operation, kind: record.kind, subresource});
	};

	const {resourceRules, excludeResourceRules, ...selectors} = match ?? {};
	const isListed = (!resourceRules || isListedIn(resourceRules)) && !isListedIn(excludeResourceRules);
	return isListed && isSelected(world, selectors, subjectOf(request)) !== false;
}

/** The bindings that came as manifests, with the cluster that they describe: all of those date from one instant. */
const described = new ControllerMemory<true>();

/** Whether a workload has pods, and none of them was made while the policy was in force. */
function isUntried(world: World, policy: Policy, binding: Binding, pod: Pod): boolean {
	const since = Math.max(policy.createdAt ?? Infinity, binding.createdAt ?? Infinity);
	const isLater = ({createdAt = 0}: Pod) =>
		createdAt > since || (createdAt === since && described.in(world).get(binding.key));
	const others = [world.state.podsOf(pod.workload), predecessorsOf(world, ownerIdOf(pod)).map((each) => each.pod)];
	return others.some((pods) => pods.length > 0) && !others.some((pods) => pods.some((other) => isLater(other)));
}

function admit(world: World, request: Request): void {
	const {state} = world;
	const {operation, record, subresource} = request;
	const isJudged = record.kind === 'Pod' && operation === 'CREATE' && subresource !== 'binding';
	if (!isJudged || !world.hasResumed || state.count('ValidatingAdmissionPolicyBinding') === 0) {
		return;
	}

	const {workload} = record;
	const denying = denyingAmong(state.all('ValidatingAdmissionPolicy'), state.all('ValidatingAdmissionPolicyBinding'));
	for (const {policy, binding} of denying) {
		const matches = [policy.spec.matchConstraints, binding.spec.matchResources];
		const isMatch = matches.every((match) => mayMatch(world, match, request));
		if (isMatch && subresource) {
			world.doubt({text: message('policy-on-evictions', policy.name)});
		} else if (isMatch && isUntried(world, policy, binding, record)) {
			world.doubt({text: message('policy-untried', policy.name, workload), workload});
		}
	}
}

export const policyChecker: Controller = {
	admit,
	onValidatingAdmissionPolicyBinding(world, before, after) {
		described.in(world).write((after ?? before)!.key, world.hasResumed ? undefined : true);
	},
};
