import {kinds} from '../../api/kinds.ts';
import type {ApiObject} from '../../api/objects.ts';
import {unique} from '../../base/collections.ts';
import {message} from '../../base/message.ts';
import {podsIn} from '../touched.ts';
import {unknown, type Check} from './check.ts';

/** Kubernetes' other kinds start no pods. What an operator makes of its own is anyone's guess. */
const mayStartPods = ({apiVersion, kind}: ApiObject) =>
	['CronJob', 'HorizontalPodAutoscaler'].includes(kind) ||
	(apiVersion.includes('.') && !apiVersion.includes('.k8s.io/'));

/** What makes the whole rehearsal uncertain. */
export const checkView: Check = ({base, actions, timeline, isCapped}, touched) => {
	const disturbed = () =>
		podsIn([...timeline.moves, ...touched.flatMap(({endings}) => endings.filter(({fate}) => fate !== 'stays'))]);
	const gaps = [...base.present.gaps].filter(
		([kind]) => kind === 'Pod' || kind === 'Node' || disturbed().some((pod) => kinds[kind].mattersTo(pod)),
	);
	const applied = actions.flatMap((action) => (action.type === 'apply' ? action.objects : []));
	const opaque = unique(applied.filter((object) => mayStartPods(object)).map(({kind}) => kind));
	return [
		...opaque.map((kind) => unknown(['unmodelled', message('opaque-kind', kind)])),
		...base.flaws.map((flaw) => unknown(['incomplete-view', flaw])),
		...gaps.map(([kind, reason]) => unknown(['incomplete-view', message('forecast-with-gap', kind, reason)])),
		...(isCapped ? [unknown(['unmodelled', message('never-rests')])] : []),
	];
};
