// What the loss of its pods does to a Job.
import {failureCountAnnotation} from '../../api/read/meta.ts';
import type {Pod, Workload} from '../../api/records.ts';

export type Job = Workload<'Job'>;

/** `hasExited`: a kubelet saw its containers stop, so it has an exit code. */
export type Loss = {readonly pod: Pod; readonly hasExited: boolean};

export const indexLabel = 'batch.kubernetes.io/job-completion-index';
export const indexOf = ({labels}: Pod): number => Number(labels[indexLabel]);

/** From the API's `1,3-5`. */
export const parseIndexes = (text = ''): number[] =>
	(text.match(/\d+(-\d+)?/g) ?? []).flatMap((range) => {
		const [first = 0, last = first] = range.split('-').map(Number);
		return Array.from({length: Math.min(last - first + 1, 100_000)}, (_, offset) => first + offset);
	});

/** That of the first rule to match. */
function actionFor({spec}: Job, {pod, hasExited}: Loss, signalCode: number): string {
	const code = pod.phase === 'Failed' && pod.terminationReason === 'OOMKilled' ? 137 : signalCode;
	// An init container has already ended well, unless it is a sidecar.
	const running = [...pod.spec.containers, ...(pod.spec.initContainers ?? []).filter((each) => each.restartPolicy)];
	const rule = spec.podFailurePolicy?.rules?.find(({onExitCodes, onPodConditions = []}) => {
		if (!onExitCodes) {
			return (
				pod.disruption &&
				onPodConditions.some(({type, status = 'True'}) => type === 'DisruptionTarget' && status === 'True')
			);
		}

		const {containerName, operator, values = []} = onExitCodes;
		return (
			hasExited &&
			running.some(({name}) => name === (containerName ?? name)) &&
			values.includes(code) === (operator === 'In')
		);
	});
	return rule?.action ?? 'Count';
}

/** Where a Job stands after these losses, if stopped containers exit with that code. `reason` is why it fails. */
export function standingAfter(job: Job, losses: readonly Loss[], code: number) {
	const {
		backoffLimitPerIndex,
		maxFailedIndexes = Infinity,
		backoffLimit = backoffLimitPerIndex === undefined ? 6 : Infinity,
	} = job.spec;
	const counted = losses
		.map((loss) => ({pod: loss.pod, action: actionFor(job, loss, code)}))
		.filter(({action}) => action !== 'Ignore');
	const failedIndexes = new Set(parseIndexes(job.status.failedIndexes));
	const failuresByIndex = new Map<number, number>();
	for (const {pod, action} of backoffLimitPerIndex === undefined ? [] : counted) {
		const index = indexOf(pod);
		const earlier = failuresByIndex.get(index) ?? Number(pod.annotations[failureCountAnnotation] ?? 0);
		failuresByIndex.set(index, earlier + 1);
		if (action === 'FailIndex' || earlier >= (backoffLimitPerIndex ?? 0)) {
			failedIndexes.add(index);
		}
	}

	const failed = (job.status.failed ?? 0) + counted.length;
	const reason = [
		counted.some(({action}) => action === 'FailJob') && 'PodFailurePolicy',
		failed > backoffLimit && 'BackoffLimitExceeded',
		failedIndexes.size > maxFailedIndexes && 'MaxFailedIndexesExceeded',
	].find((each) => each !== false);
	return {failed, failedIndexes: [...failedIndexes].toSorted((a, b) => a - b), reason};
}
