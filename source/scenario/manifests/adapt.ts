// What a run changes in a scenario's pods to make them safe on any cluster.
import {hostnameLabel} from '../../api/nodes.ts';
import {defaultImage} from '../variables.ts';
import type {WrittenContainer, WrittenSpec} from './pod-template.ts';

const mapContainers = (spec: WrittenSpec, change: (container: WrittenContainer) => WrittenContainer): WrittenSpec => ({
	...spec,
	containers: spec.containers?.map((container) => change(container)),
	...(spec.initContainers && {initContainers: spec.initContainers.map((container) => change(container))}),
});

export const withImage = (spec: WrittenSpec, image: string): WrittenSpec =>
	mapContainers(spec, ({name, ...rest}) => ({name, image, ...rest}));

export const isIdle = ({containers = [], initContainers = []}: WrittenSpec): boolean =>
	[...containers, ...initContainers].every(({image}) => image === defaultImage);

/** Adds what the `restricted` Pod Security level asks for, wherever the manifest is silent. */
export const restricted = (spec: WrittenSpec): WrittenSpec => ({
	...mapContainers(spec, (container) => ({
		...container,
		securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: ['ALL']}, ...container.securityContext},
	})),
	securityContext: {
		runAsNonRoot: true,
		// The default image names a user of its own, and some clusters assign one.
		...(!isIdle(spec) && {runAsUser: 65_535}),
		seccompProfile: {type: 'RuntimeDefault'},
		...spec.securityContext,
	},
});

/** Terms are alternatives, so each one gets the requirement. An empty term matches nothing, and stays so. */
export function confined(spec: WrittenSpec, hostnames: readonly string[]): WrittenSpec {
	const requirement = {key: hostnameLabel, operator: 'In', values: hostnames};
	const {nodeAffinity} = spec.affinity ?? {};
	const nodeSelectorTerms = nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms?.map(
		(term) =>
			(term.matchExpressions?.length ?? 0) + (term.matchFields?.length ?? 0) > 0
				? {...term, matchExpressions: [...(term.matchExpressions ?? []), requirement]}
				: term,
	) ?? [{matchExpressions: [requirement]}];
	return {
		...spec,
		affinity: {
			...spec.affinity,
			nodeAffinity: {...nodeAffinity, requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms}},
		},
	};
}
