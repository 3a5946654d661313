import {WaitWatcher} from '../../audit/stuck/waits.ts';
import {messageKey} from '../../base/message.ts';
import type {Action} from '../../operations/action.ts';
import {waitReason, waitTime} from '../../report/why-node.ts';
import type {ClusterTab} from '../shell/cluster-tab.ts';

/** For a drain: notes each new reason to wait in the timeline, and has `show` given the first with its times. */
export function watchWaits(tab: ClusterTab, action: Action, show: (text: string) => void): WaitWatcher | undefined {
	if (action.type !== 'drain') {
		return undefined;
	}

	const noted = new Set<string>();
	return new WaitWatcher(tab.cluster, action.options, (waits) => {
		for (const {pod, reason} of waits) {
			if (!noted.has(messageKey(reason))) {
				noted.add(messageKey(reason));
				tab.note('waiting', pod.key, reason);
			}
		}

		const now = tab.cluster.now();
		const worst = waits.find(({until}) => until === undefined) ?? waits[0];
		show(worst ? `(${waitTime(worst, now)}) ${waitReason(worst, now)}` : '');
	});
}
