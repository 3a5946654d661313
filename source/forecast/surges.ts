// What a forecast says of a drain's surges.
import {groupBy} from '../base/collections.ts';
import {message, type Message} from '../base/message.ts';
import {surgesOf, type Candidate} from '../operations/surge/candidates.ts';
import type {Rehearsal} from './rehearse.ts';
import {reverterOf} from './reverters.ts';

/** Helm acts only when someone runs it. */
export function revertWarnings(candidates: readonly Candidate[]): Message[] {
	const reverters = candidates.flatMap(({deployment}) => reverterOf(deployment) ?? []);
	const watching = reverters.filter(({tool}) => tool !== 'Helm');
	const byTool = [...groupBy(watching, ({tool}) => tool)];
	return byTool.map(([tool, own]) =>
		message(
			'surge-may-revert',
			tool,
			own.map(({object}) => object),
		),
	);
}

const describe = ({workload, replicas, pods, autoscaler}: Candidate) =>
	message('surge-counts', workload, replicas, replicas + pods.length, autoscaler !== undefined);

/** What is surged, who could undo that, and why a workload that needs a surge gets none. */
export function surgeNotes({base, actions, remarks}: Rehearsal): Message[] {
	const all = actions.map((action) => surgesOf(base.settled.state, action));
	const candidates = all.flatMap(({candidates}) => candidates);
	const needy = candidates.filter(({isNeeded}) => isNeeded);
	const barred = all
		.flatMap(({barred}) => barred)
		.filter(({isNeeded, bar}) => isNeeded || bar.code === 'surge-bar-spread');
	return [
		...(candidates.length > 0 ? [message('surges', candidates.map(describe))] : []),
		...revertWarnings(needy).map((warning) => message('surge-caveat', warning)),
		...remarks.filter(({code}) => code === 'surge-forgone'),
		...barred.map(({workload, bar}) => message('surge-barred', workload, bar)),
	];
}
