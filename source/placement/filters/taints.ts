import type {Taint, Toleration} from '../../api/objects.ts';
import {intern} from '../../base/intern.ts';
import {memoize, memoizePair} from '../../base/memo.ts';
import {cordonTaint, formatTaint, isTolerated} from '../../api/taints.ts';
import {message} from '../../base/message.ts';
import type {Dialect} from '../dialect.ts';
import {none} from '../subject.ts';
import {unresolvable, type Filter, type Rejection} from './filter.ts';

export const letsIn = (all: readonly Taint[], tolerations: readonly Toleration[] | undefined): boolean =>
	all.every((taint) => taint.effect === 'PreferNoSchedule' || isTolerated(taint, tolerations));

type Objection = Rejection & {readonly taint: Taint; readonly mirrorsCordon: boolean};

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
				() => message('taint-untolerated', formatTaint(taint)),
			),
		})),
);

/** Nodes that were tainted at different times then share one list, and one verdict. */
const undated = memoize((all: readonly Taint[]) => intern(all.map(({key, value, effect}) => ({key, value, effect}))));

export const taints: Filter = ({pod: {spec}, dialect}) => {
	let verdicts: Map<readonly Taint[], readonly Objection[]> | undefined;
	const untolerated = (all: readonly Taint[]) => {
		verdicts ??= new Map();
		let found = verdicts.get(all);
		if (!found) {
			found = objectionsIn(dialect, all).filter(({taint}) => !isTolerated(taint, spec.tolerations));
			verdicts.set(all, found);
		}

		return found;
	};

	return {
		rejections({node}) {
			const found = node.taints.length > 0 ? untolerated(undated(node.taints)) : none;
			// The cordon has a rule of its own, which comes first.
			return node.isCordoned ? found.filter(({mirrorsCordon}) => !mirrorsCordon) : found;
		},
	};
};
