import {InputError} from '../../base/errors.ts';
import {desiredOf} from '../../state/workloads.ts';
import {words} from '../../words/console/actions.ts';
import type {Session} from '../shell/session.ts';
import {faint} from '../text/theme.ts';
import {act} from './act.ts';

export async function evict(session: Session): Promise<void> {
	const {pod} = session.target;
	if (pod) {
		await act(session, {type: 'evict', pod: pod.key});
	}
}

function checkReplicas(text: string): void {
	if (!/^\d{1,4}$/.test(text)) {
		throw new InputError(words.notReplicas(text), words.replicasRange);
	}
}

export async function scale(session: Session): Promise<void> {
	const {workload = ''} = session.target;
	const text = await session.ask({
		title: words.scale(workload),
		lines: [faint(words.now([String(desiredOf(session.cluster.state, workload))]))],
		field: {prompt: words.replicas, check: checkReplicas},
		choices: [{key: 'enter', label: words.forecast}],
	});
	if (text !== undefined) {
		await act(session, {type: 'scale', workload, replicas: Number(text)});
	}
}
