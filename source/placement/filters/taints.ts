import type {Taint} from '../../model/api.ts';
import {cordonTaint, formatTaint, isTolerated} from '../../model/taints.ts';
import {none} from '../subject.ts';
import {unresolvable, type Filter} from './filter.ts';

export const taints: Filter = ({pod, dialect}) => {
	const repels = (taint: Taint) => taint.effect !== 'PreferNoSchedule' && !isTolerated(taint, pod.spec.tolerations);
	const reject = (taint: Taint) =>
		unresolvable(
			dialect.namesTaints
				? `node(s) had untolerated taint {${taint.key}: ${taint.value ?? ''}}`
				: 'node(s) had untolerated taint(s)',
			() => `taint ${formatTaint(taint)} is not tolerated`,
		);
	return {
		rejections: ({node}) =>
			node.taints.length === 0
				? none
				: node.taints
						// The cordon has a rule of its own, which comes first.
						.filter((taint) => repels(taint) && !(node.isCordoned && formatTaint(taint) === formatTaint(cordonTaint)))
						.map((taint) => reject(taint)),
	};
};
