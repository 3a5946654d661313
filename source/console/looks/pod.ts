import {splitWorkloadId} from '../../api/kinds.ts';
import {isFinished, isTerminating} from '../../api/pods.ts';
import type {Pod} from '../../api/records.ts';
import {toleratedSeconds} from '../../api/taints.ts';
import {troubleOf} from '../../api/trouble.ts';
import {words as why} from '../../words/report/why.ts';
import {words} from '../../words/console/map.ts';
import {common} from '../../words/report/common.ts';
import type {Scene} from '../shell/scene.ts';
import {line, shortened, styled, type Colour, type Line} from '../text/line.ts';
import {inColourOf} from '../text/theme.ts';

type Look = {readonly glyph: string; readonly text: string; readonly colour?: Colour};

/** Without a colour of its own, a state takes its workload's. */
export const podLooks = {
	ready: {glyph: '●', text: words.podStates.ready},
	starting: {glyph: '◐', text: words.podStates.starting},
	unready: {glyph: '○', text: words.podStates.unready, colour: 'yellow'},
	terminating: {glyph: '✕', text: words.podStates.terminating, colour: 'red'},
	blocked: {glyph: '⊘', text: words.podStates.blocked, colour: 'red'},
	countdown: {glyph: '◔', text: words.podStates.countdown, colour: 'yellow'},
	nominated: {glyph: '◆', text: words.podStates.nominated, colour: 'magenta'},
	pending: {glyph: '◌', text: words.podStates.pending, colour: 'yellow'},
	finished: {glyph: '✓', text: words.podStates.finished, colour: 'gray'},
	failed: {glyph: '!', text: why.failed, colour: 'red'},
} as const satisfies Record<string, Look>;

/** `detail` is worth showing beside the glyph: the seconds left, or why a container is down. */
type PodState = {readonly name: keyof typeof podLooks; readonly detail?: string};

/** The time left before a NoExecute taint evicts a pod that tolerates it for a while. */
function countdownOf(pod: Pod, scene: Scene): string | undefined {
	const taints = scene.state.get('Node', pod.node ?? '')?.taints ?? [];
	const seconds = taints.length > 0 ? toleratedSeconds(taints, pod.spec.tolerations) : Infinity;
	if (seconds === Infinity || seconds === 0) {
		return undefined;
	}

	// The control plane counts from when it saw the taint, and kubectl leaves no date on one.
	const seen = scene.timeline.entries.findLast(
		(entry) =>
			entry.type === 'note' &&
			entry.subject === pod.node &&
			entry.verb === 'taint' &&
			entry.detail?.endsWith(':NoExecute'),
	);
	const taintedAt = seen?.at ?? Date.parse(taints.find((taint) => taint.effect === 'NoExecute')?.timeAdded ?? '');
	if (Number.isNaN(taintedAt)) {
		return `≤${common.seconds(seconds)}`;
	}

	const left = Math.max(taintedAt, pod.createdAt ?? 0) + seconds * 1000 - scene.clock();
	return common.seconds(Math.max(0, Math.ceil(left / 1000)));
}

function runningState(pod: Pod): PodState {
	if (pod.isReady) {
		return {name: 'ready'};
	}

	const trouble = troubleOf(pod);
	if (trouble) {
		const isOutOfMemory = trouble.kind === 'crash' && pod.terminationReason === 'OOMKilled';
		return {name: 'unready', detail: isOutOfMemory ? 'OOMKilled' : trouble.label};
	}

	const hasBeenReady = (pod.readinessChangedAt ?? 0) > (pod.startedAt ?? Infinity) + 1000;
	return {name: hasBeenReady || pod.restarts > 0 ? 'unready' : 'starting'};
}

export function podStateOf(pod: Pod, scene: Scene): PodState {
	if (isTerminating(pod)) {
		return {name: 'terminating'};
	}

	if (isFinished(pod)) {
		const trouble = troubleOf(pod);
		return trouble ? {name: 'failed', detail: trouble.label} : {name: 'finished', detail: pod.phase};
	}

	if (pod.node === undefined) {
		return {name: pod.nominatedNode ? 'nominated' : 'pending'};
	}

	if (scene.blocked.has(pod.uid)) {
		return {name: 'blocked', detail: troubleOf(pod)?.label};
	}

	const countdown = countdownOf(pod, scene);
	return countdown ? {name: 'countdown', detail: countdown} : runningState(pod);
}

export function inLookOf(pod: Pod, {name}: PodState, text: string): Line {
	const {colour}: Look = podLooks[name];
	return colour ? styled(text, {colour}) : inColourOf(pod.workload, text);
}

export const glyphOf = (pod: Pod, state: PodState): Line => inLookOf(pod, state, podLooks[state.name].glyph);

/** `◔ countdown 12s`. */
export const stateLabel = (pod: Pod, state: PodState): Line =>
	line(glyphOf(pod, state), ' ', inLookOf(pod, state, [podLooks[state.name].text, state.detail].join(' ').trim()));

export const workloadName = (workload: string): string => splitWorkloadId(workload).name;

/** `web-x2k4f` for `web-6d4cf56db6-x2k4f`: the template's hash tells a reader nothing. */
export function shortName(pod: Pod): string {
	const hash = pod.labels['pod-template-hash'];
	return hash ? pod.name.replace(`-${hash}-`, '-') : pod.name;
}

export const podName = (pod: Pod, width = Infinity): Line => inColourOf(pod.workload, shortened(shortName(pod), width));
