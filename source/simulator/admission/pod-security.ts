import type {PodSpec} from '../../api/objects.ts';
import {isMirror} from '../../api/pods.ts';
import {enforcedSinceAnnotation, enforceLabel} from '../../api/read/namespace.ts';
import {securityChecks, type SecurityCheck} from '../../api/read/pod-security.ts';
import type {Namespace, Pod} from '../../api/records.ts';
import {message} from '../../base/message.ts';
import {controllerOf} from '../../state/workloads.ts';
import {isCurrent} from '../controllers/workloads.ts';
import {ControllerMemory, type World} from '../world.ts';
import {refusal} from './refuse.ts';

type Policy = {readonly level: string; readonly version: string; readonly minor: number};

const minorOf = (version: string) => Number(/^v1\.(\d+)/.exec(version)?.[1] ?? Infinity);

function policyOf({options}: World, namespace: Namespace | undefined): Policy | undefined {
	const level = namespace?.labels[enforceLabel];
	if (!level || level === 'privileged') {
		return undefined;
	}

	const version = namespace.labels[`${enforceLabel}-version`] ?? 'latest';
	return {level, version, minor: Math.min(minorOf(version), minorOf(options.version))};
}

function violationsOf({securityViolations = [], hostUsers, operatingSystem}: PodSpec, {level, minor}: Policy) {
	const isSpared = ({sparesUserNamespaces = false, sparesWindows = false, isRestricted}: SecurityCheck) =>
		(sparesWindows && operatingSystem === 'windows' && minor >= 25) ||
		(sparesUserNamespaces && hostUsers === false && minor >= 35 && (isRestricted ?? level === 'baseline'));
	const isInForce = ({since = 0, until}: SecurityCheck) => minor >= since && (until === undefined || minor < until);
	const applies = (check: SecurityCheck) =>
		!(check.isRestricted && level === 'baseline') && isInForce(check) && !isSpared(check);
	return securityChecks.flatMap((check) =>
		securityViolations.includes(check.name) && applies(check) ? check.name : [],
	);
}

/** The namespaces and workloads that the API server's configuration is seen to exempt. */
const exemptions = new ControllerMemory<true>();

/** The last version before one that added a check: a pod may date from before an upgrade. */
const settledMinor = 33;

/** No one can read that configuration, but a violator that was made after the label was set proves it. */
export function noteExemptions(world: World): void {
	for (const namespace of world.state.all('Namespace')) {
		const since = Date.parse(namespace.annotations[enforcedSinceAnnotation] ?? '');
		const policy = since ? policyOf(world, namespace) : undefined;
		if (!policy) {
			continue;
		}

		const older = {...policy, minor: Math.min(policy.minor, settledMinor)};
		// Servers hear of a label a moment after it is set.
		const later = world.state.inNamespace('Pod', namespace.name).filter(({createdAt = 0}) => createdAt > since + 5000);
		for (const pod of later.filter(({spec}) => [older, policy].every((each) => violationsOf(spec, each).length > 0))) {
			// It may be its runtime class that is exempt, or whoever made it.
			const isPlain = pod.owner?.apiVersion === 'apps/v1' && !pod.spec.runtimeClassName;
			exemptions.in(world).write(isPlain ? pod.namespace : pod.workload, true);
		}
	}
}

/** Whether a pod meets the policy though its template does not, as when a webhook fills in security contexts. */
function wasMended(world: World, pod: Pod, policy: Policy): boolean {
	const controller = violationsOf(pod.spec, policy).length === 0 && controllerOf(world.state, pod);
	return controller
		? isCurrent(world, controller, pod) && violationsOf(controller.spec.template.spec, policy).length > 0
		: false;
}

/** Refuses a new pod that falls short of the level that its namespace enforces. */
export function checkPodSecurity(world: World, pod: Pod): void {
	const {namespace, workload} = pod;
	const policy = policyOf(world, world.state.get('Namespace', namespace));
	const violations = policy && !isMirror(pod) ? violationsOf(pod.spec, policy) : [];
	if (!policy || violations.length === 0 || [namespace, workload].some((key) => exemptions.in(world).get(key))) {
		return;
	}

	if (world.state.podsOf(workload).some((other) => wasMended(world, other, policy))) {
		world.doubt({text: message('security-may-be-mended', workload, policy.level), workload});
		return;
	}

	const text = message('pod-security-refuses', namespace, policy.level, workload, violations);
	const reason = `violates PodSecurity "${policy.level}:${policy.version}": ${violations.join(', ')}`;
	throw refusal(world, pod, reason, {cause: 'pod-security', text});
}
