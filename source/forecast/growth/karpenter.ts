import {uniqBy} from 'es-toolkit';
import {karpenterPoolLabel} from '../../api/node-pools.ts';
import {domainOf, zoneKeyOf} from '../../api/nodes.ts';
import type {Labels, Requirement} from '../../api/objects.ts';
import {formatAmount, parseResources} from '../../api/quantity.ts';
import type {Node, Pod, RecordOf} from '../../api/records.ts';
import {requestsOf} from '../../api/requests.ts';
import {labelOf, satisfies} from '../../api/selector.ts';
import {message} from '../../base/message.ts';
import {nodeRulesOf} from '../../placement/node-selector.ts';
import type {Autoscaler} from './prospect.ts';

type NodePool = RecordOf<'NodePool'>;

/** Labels that come with the machine. Any other has to be named by the pool. */
const wellKnown = /^([\w.-]+\.)?(kubernetes\.io|karpenter\.(sh|k8s\.aws|azure\.com))\//;

const namesPlace = (key: string) => /(^|\/)(zone|region)$/.test(key);

function allows({operator, values, key}: Requirement, value: string | undefined): boolean {
	const orEqual = /^([GL]t)e$/.exec(operator)?.[1];
	return orEqual
		? value === values?.[0] || satisfies({key, operator: orEqual, values}, value)
		: satisfies({key, operator, values}, value);
}

/** Of the machine that the pool would choose for the pod, beside this node. Undefined if it may not go there. */
function labelsFor({name, spec: {template}}: NodePool, pod: Pod, neighbour: Node): Labels | undefined {
	const own: readonly Requirement[] = template?.spec?.requirements ?? [];
	const terms = nodeRulesOf(pod.spec).flatMap(({selector}) => selector.nodeSelectorTerms?.slice(0, 1) ?? []);
	const wanted = terms
		.flatMap(({matchExpressions = []}) => matchExpressions)
		.filter(({key}) => wellKnown.test(key) || own.some((each) => each.key === key));
	const all = [...own, ...wanted];
	const chosen = all.flatMap(({key, values = []}) => {
		// The last two meet `Gt` and `Lt`.
		const options = [...values, String(Number(values[0]) + 1), String(Number(values[0]) - 1)];
		const value = options.find((option) => all.every((each) => each.key !== key || allows(each, option)));
		return value === undefined || all.some((each) => each.key === key && each.operator === 'DoesNotExist')
			? []
			: [[key, value] as const];
	});
	const place = Object.entries(neighbour.labels).filter(([key]) => namesPlace(key));
	const labels = {
		...Object.fromEntries([...chosen, ...place]),
		...template?.metadata?.labels,
		[karpenterPoolLabel]: name,
	};
	return place.every(([key]) => own.every((each) => each.key !== key || allows(each, labelOf(labels, key))))
		? labels
		: undefined;
}

function barOf({spec, status}: NodePool, pod: Pod) {
	const used = parseResources(status.resources);
	const wanted: Record<string, number> = {...requestsOf(pod.spec), nodes: 1};
	// Any machine has some of these, whatever the pod requests.
	const leastOf = (resource: string) => Math.max(wanted[resource] ?? 0, Number(['cpu', 'memory'].includes(resource)));
	const [resource, limit = 0] =
		Object.entries(parseResources(spec.limits)).find(([name, most]) => (used[name] ?? 0) + leastOf(name) > most) ?? [];
	return resource === undefined
		? undefined
		: message('growth-at-limit', `${resource}=${formatAmount(resource, limit)}`);
}

/** The cluster does not show which machines the cloud sells, so one of the pod's size is taken to exist. */
export const karpenter: Autoscaler = (state, pod, models) => {
	const neighbours = uniqBy(models, (node) => domainOf(node, zoneKeyOf(state.nodes())));
	// A pool with `replicas` is static.
	const pools = state.all('NodePool').filter(({spec, deletesAt}) => spec.replicas === undefined && !deletesAt);
	const allocatable = {...requestsOf(pod.spec), pods: 1};
	return pools
		.toSorted((a, b) => (b.spec.weight ?? 0) - (a.spec.weight ?? 0))
		.flatMap((pool) =>
			neighbours.flatMap((model) => {
				const labels = labelsFor(pool, pod, model);
				const taints = pool.spec.template?.spec?.taints ?? [];
				const group = message('growth-pool', pool.name);
				return labels
					? {labels, taints, allocatable, model, group, minutes: [1, 2] as const, bar: barOf(pool, pod)}
					: [];
			}),
		);
};
