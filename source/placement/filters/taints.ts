import type {Taint} from '../../model/api.ts';
import {memoizePair} from '../../model/memo.ts';
import type {Node} from '../../model/records.ts';
import {cordonTaint, formatTaint, isTolerated} from '../../model/taints.ts';
import type {Dialect} from '../dialect.ts';
import {none} from '../subject.ts';
import {unresolvable, type Filter} from './filter.ts';

/** What each of a node's taints holds against a pod that does not tolerate it. */
const objectionsIn = memoizePair((dialect: Dialect, all: readonly Taint[]) =>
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
);

export const taints: Filter = ({pod: {spec}, dialect}) => {
	const objectionsOf = (node: Node) =>
		objectionsIn(dialect, node.taints).filter(
			// The cordon has a rule of its own, which comes first.
			({taint, mirrorsCordon}) => !(node.isCordoned && mirrorsCordon) && !isTolerated(taint, spec.tolerations),
		);
	return {rejections: ({node}) => (node.taints.length > 0 ? objectionsOf(node) : none)};
};
