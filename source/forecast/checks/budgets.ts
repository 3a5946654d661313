import {groupBy} from '../../base/collections.ts';
import {message} from '../../base/message.ts';
import {about} from '../touched.ts';
import {degraded, type Check} from './check.ts';

/** Only an eviction asks a budget: taints, outages and deletions can break one. */
export const checkBudgets: Check = ({breaches}) =>
	[...breaches].flatMap(([budget, {healthy, needed, pods}]) =>
		[...groupBy(pods, (pod) => pod.workload)].map(([workload, own]) =>
			degraded(['broken-budget', message('budget-broken', budget, needed, healthy)], about(workload, own, [budget])),
		),
	);
