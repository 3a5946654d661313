// The pods that a kubelet has a complaint about, for `status`.
import {isActive} from '../api/pods.ts';
import type {Pod} from '../api/records.ts';
import {describeTrouble, troubleOf} from '../api/trouble.ts';
import {groupBy} from '../base/collections.ts';
import {plainLine} from '../base/text.ts';
import {words} from '../words/report/why.ts';
import {say} from '../words/say.ts';
import {table, type Blocks} from './blocks.ts';

export const failingOf = (pods: readonly Pod[], now?: number) =>
	pods.flatMap((pod) => {
		const trouble = (isActive(pod) || pod.failure !== undefined) && troubleOf(pod, now);
		const {key, workload, node, restarts} = pod;
		return trouble
			? {pod: key, workload, node, state: trouble.label, restarts, reason: describeTrouble(pod, trouble)}
			: [];
	});

/** A kubelet can leave hundreds of rejected pods behind. */
const mostAlike = 3;

export function failingBlocks(failing: ReturnType<typeof failingOf>): Blocks {
	const rows = [...groupBy(failing, ({workload, state}) => `${workload} ${state}`).values()].flatMap((alike) => [
		...alike.slice(0, mostAlike).map(({pod, node = '-', reason}) => [pod, node, plainLine(say(reason))]),
		...(alike.length > mostAlike ? [[words.moreAlike(alike.length - mostAlike), '', '']] : []),
	]);
	return rows.length > 0 ? ['', table(words.failingColumns, rows)] : [];
}
