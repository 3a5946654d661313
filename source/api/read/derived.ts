import type {Derived, Labels} from '../objects.ts';
import {configReferencesOf, csiDriversOf, ephemeralClaimsOf, hostDataOf} from './pod-needs.ts';
import {violationsOf} from './pod-security.ts';
import {preStopSecondsOf, readinessDelayOf} from './pod-times.ts';
import {ifAny} from './prune.ts';
import type {WholeContainer, WholeSpec} from './whole-spec.ts';

/** A spec that was read before has the defaults that reading fills in, and not the others that a server does. */
const wasPruned = (spec: WholeSpec, containers: readonly WholeContainer[]) =>
	!(spec.securityContext ?? spec.dnsPolicy) &&
	Boolean(spec.schedulerName && spec.restartPolicy) &&
	spec.terminationGracePeriodSeconds !== undefined &&
	containers.every(({securityContext}) => !securityContext);

const containersIn = ({initContainers, containers}: WholeSpec) =>
	initContainers ? [...initContainers, ...(containers ?? [])] : (containers ?? []);

const nothing: Derived = {};

/** The figures that stand for what is pruned. A spec that is read again keeps those that it has. */
export function derive(spec: WholeSpec, annotations?: Labels): Derived {
	const containers = containersIn(spec);
	const volumes = spec.volumes ?? [];
	const isPruned = wasPruned(spec, containers);
	const known = isPruned ? spec : nothing;
	const account = spec.serviceAccountName ?? spec.serviceAccount;
	return {
		preStopSeconds: preStopSecondsOf(containers) || known.preStopSeconds,
		hasPreStop: containers.some(({lifecycle}) => lifecycle?.preStop) || known.hasPreStop,
		readinessDelaySeconds: readinessDelayOf(spec) || known.readinessDelaySeconds,
		configReferences: ifAny(configReferencesOf(containers, volumes)) ?? known.configReferences,
		hostData: ifAny(hostDataOf(containers, volumes)) ?? known.hostData,
		csiDrivers: csiDriversOf(containers, volumes) ?? known.csiDrivers,
		ephemeralClaims: ephemeralClaimsOf(volumes) ?? known.ephemeralClaims,
		operatingSystem: spec.os?.name ?? known.operatingSystem,
		securityViolations: ifAny(violationsOf(spec, containers, isPruned, annotations)),
		podGroup: spec.workloadRef?.name ?? spec.schedulingGroup?.podGroupName ?? known.podGroup,
		serviceAccountName: account === 'default' || account === '' ? undefined : account,
	};
}
