import {partition, uniqBy} from 'es-toolkit';
import {kinds, type Kind} from '../../api/kinds.ts';
import type {ApiObject} from '../../api/objects.ts';
import {unique} from '../../base/collections.ts';
import {isMessage, message, messageKey, type Sayable} from '../../base/message.ts';
import {dumpCommand} from '../../files/dump.ts';
import {gapIn} from '../../state/gaps.ts';
import {podsIn} from '../touched.ts';
import {unknown, type Check} from './check.ts';

/** Kubernetes' other kinds start no pods. What an operator makes of its own is anyone's guess. */
export const mayStartPods = ({apiVersion, kind}: ApiObject) =>
	['CronJob', 'HorizontalPodAutoscaler'].includes(kind) ||
	(apiVersion.includes('.') && !apiVersion.includes('.k8s.io/'));

const isOfDump = (reason: Sayable) => isMessage(reason) && reason.code.startsWith('dump-');

/** A partial dump is one doubt with one remedy, however many kinds it lacks. */
function gapTexts(gaps: ReadonlyArray<readonly [Kind, Sayable]>) {
	const [ofDump, others] = partition(gaps, ([, reason]) => isOfDump(reason));
	const reasons = uniqBy(
		ofDump.map(([, reason]) => reason),
		messageKey,
	);
	const names = ofDump.map(([kind]) => kind);
	return [
		...(names.length > 0 ? [message('make-whole-dump', message('dump-reasons', reasons), names, dumpCommand)] : []),
		...others.map(([kind, reason]) => message('forecast-with-gap', kind, reason)),
	];
}

/** What makes the whole rehearsal uncertain. */
export const checkView: Check = ({base, actions, timeline, isCapped}, touched) => {
	const disturbed =
		base.present.gaps.size > 0
			? podsIn([...timeline.moves, ...touched.flatMap(({endings}) => endings.filter(({fate}) => fate !== 'stays'))])
			: [];
	const isMissed = (kind: Kind) =>
		disturbed.some((pod) => kinds[kind].mattersTo(pod) && gapIn(base.present, kind, pod.namespace) !== undefined);
	const gaps = [...base.present.gaps].filter(([kind]) => kind === 'Pod' || kind === 'Node' || isMissed(kind));
	const applied = actions.flatMap((action) => (action.type === 'apply' ? action.objects : []));
	const opaque = unique(applied.filter((object) => mayStartPods(object)).map(({kind}) => kind));
	return [
		...opaque.map((kind) => unknown(['unmodelled', message('opaque-kind', kind)])),
		...base.flaws.map((flaw) => unknown(['incomplete-view', flaw])),
		...gapTexts(gaps).map((text) => unknown(['incomplete-view', text])),
		...(isCapped ? [unknown(['unmodelled', message('never-rests')])] : []),
	];
};
