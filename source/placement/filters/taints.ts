import type {Taint} from '../../model/api.ts';
import {memoize} from '../../model/memo.ts';
import {cordonTaint, formatTaint, isTolerated} from '../../model/taints.ts';
import type {Dialect} from '../dialect.ts';
import {none} from '../subject.ts';
import {unresolvable, type Filter, type Rejection} from './filter.ts';

/** What each of a node's taints holds against a pod that does not tolerate it. */
const objectionsIn = memoize((dialect: Dialect) =>
	memoize((all: readonly Taint[]) =>
		all
			.filter(({effect}) => effect !== 'PreferNoSchedule')
			.map((taint) => ({
				taint,
				mirrorsCordon: formatTaint(taint) === formatTaint(cordonTaint),
				...unresolvable(
					dialect.namesTaints
						? `node(s) had untolerated taint {${taint.key}: ${taint.value ?? ''}}`
						: 'node(s) had untolerated taint(s)',
					() => `taint ${formatTaint(taint)} is not tolerated`,
				),
			})),
	),
);

export const taints: Filter = ({pod: {spec}, dialect}) => {
	const objectionsTo = objectionsIn(dialect);
	return {
		rejections({node}) {
			let found: readonly Rejection[] = none;
			for (const objection of node.taints.length > 0 ? objectionsTo(node.taints) : none) {
				// The cordon has a rule of its own, which comes first.
				if (!(node.isCordoned && objection.mirrorsCordon) && !isTolerated(objection.taint, spec.tolerations)) {
					found = [...found, objection];
				}
			}

			return found;
		},
	};
};
