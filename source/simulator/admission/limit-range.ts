import type {Container, PodSpec} from '../../api/objects.ts';
import {formatAmount, parseResources, type Resources} from '../../api/quantity.ts';
import {readPodSpec} from '../../api/read/pod-spec.ts';
import type {LimitRangeItem, Pod, RecordOf} from '../../api/records.ts';
import {podTotal} from '../../api/requests.ts';
import {memoizePair} from '../../base/memo.ts';
import type {ClusterState} from '../../state/state.ts';
import {forbidden} from '../api/statuses.ts';
import {containersOf, refuseFirst, resourceProblems} from './validation.ts';

type Needs = {readonly requests: Resources; readonly limits: Resources};

function withDefaultsOf(container: Container, item: LimitRangeItem): Container {
	const limits = {...item.max, ...item.default};
	const requests = {...item.min, ...limits, ...item.defaultRequest};
	const own = container.resources;
	return {...container, resources: {requests: {...requests, ...own?.requests}, limits: {...limits, ...own?.limits}}};
}

function breachesOf(item: LimitRangeItem, side: 'min' | 'max', amounts: Resources): string[] {
	const [word, field] = side === 'min' ? ['minimum', 'request'] : ['maximum', 'limit'];
	return Object.entries(parseResources(item[side])).flatMap(([name, bound]) => {
		const rule = `${word} ${name} usage per ${item.type} is ${formatAmount(name, bound)}`;
		const amount = amounts[name];
		if (amount === undefined) {
			return `${rule}.  No ${field} is specified`;
		}

		const isBeyond = side === 'min' ? amount < bound : amount > bound;
		return isBeyond ? `${rule}, but ${field} is ${formatAmount(name, amount)}` : [];
	});
}

function violationsOf(item: LimitRangeItem, {requests, limits}: Needs): string[] {
	const {type, maxLimitRequestRatio = {}} = item;
	const tooLoose = Object.entries(maxLimitRequestRatio).flatMap(([name, most]) => {
		const ratio = (limits[name] ?? Infinity) / (requests[name] ?? 0);
		const rule = `${name} max limit to request ratio per ${type} is ${most}`;
		// As CPU, a quantity is read in thousandths.
		const isOver = ratio * 1000 > (parseResources({cpu: String(most)}).cpu ?? Infinity);
		return isOver ? `${rule}, but provided ratio is ${ratio.toFixed(6)}` : [];
	});
	return [...breachesOf(item, 'min', requests), ...breachesOf(item, 'max', limits), ...tooLoose];
}

function needsBoundBy({type}: LimitRangeItem, spec: PodSpec): Needs[] {
	if (type === 'Pod') {
		return [{requests: podTotal(spec, 'requests'), limits: podTotal(spec, 'limits')}];
	}

	return (type === 'Container' ? containersOf(spec) : []).map(({resources}) => ({
		requests: parseResources(resources?.requests),
		limits: parseResources(resources?.limits),
	}));
}

const review = memoizePair((ranges: ReadonlyArray<RecordOf<'LimitRange'>>, given: PodSpec) => {
	const items = ranges.flatMap((range) => range.spec.limits ?? []);
	let spec = given;
	for (const item of items.filter(({type}) => type === 'Container')) {
		spec = {
			...spec,
			containers: spec.containers.map((container) => withDefaultsOf(container, item)),
			initContainers: spec.initContainers?.map((container) => withDefaultsOf(container, item)),
		};
	}

	return {
		spec: readPodSpec(spec),
		problems: resourceProblems(spec).map((problem) => problem && `spec.${problem}`),
		violations: items.flatMap((item) => needsBoundBy(item, spec).flatMap((needs) => violationsOf(item, needs))),
	};
});

/** Fills in the namespace's default requests and limits, and throws if the pod is outside its bounds. */
export function withLimitRanges(state: ClusterState, pod: Pod, given: PodSpec): PodSpec {
	const ranges = state.limitRangesIn(pod.namespace);
	if (!ranges.some(({spec}) => spec.limits?.length)) {
		return given;
	}

	const {spec, problems, violations} = review(ranges, given);
	refuseFirst(pod, problems);
	if (violations.length > 0) {
		throw forbidden(pod, violations.length > 1 ? `[${violations.join(', ')}]` : violations.join(''));
	}

	return spec;
}
