// What is worth knowing of an upgrade, and has no bearing on its verdict.
import {maxBy} from 'es-toolkit';
import {isNodeReady} from '../api/nodes.ts';
import {isAgent} from '../api/pods.ts';
import {groupBy, tally, unique} from '../base/collections.ts';
import {message, type Message} from '../base/message.ts';
import {nodesAt, type Trial} from './trial.ts';
import type {Roll} from './types.ts';

/** A shorter wait is only for the old pod to make way. */
const longWait = 30_000;

/** The replacements that found a place only once another node was back or had joined. */
export const waitsIn = ({rehearsal}: Trial) =>
	rehearsal.timeline.moves.flatMap(({pod, replacement: {createdAt = 0, startedAt = 0} = {}}) =>
		startedAt - createdAt >= longWait ? {workload: pod.workload, time: startedAt - createdAt} : [],
	);

function movedAgain({rehearsal, touched}: Trial): Message[] {
	const single = new Set(touched.flatMap(({workload, desired}) => (desired === 1 ? workload : [])));
	const moves = rehearsal.timeline.moves.filter(({pod}) => single.has(pod.workload) && !isAgent(pod));
	const again = [...tally(moves, ({pod}) => pod.workload)].filter(([, count]) => count > 1);
	const most = maxBy(again, ([, count]) => count);
	const workloads = again.map(([workload]) => workload);
	return most ? [message('moved-again', workloads, most[1])] : [];
}

export function notesOn(trial: Trial, rolls: readonly Roll[]): Message[] {
	const {origin, steps, awaited} = trial.play;
	const inPlace = rolls.flatMap(({platform, nodes}) => (platform.method === 'in-place' ? nodes : []));
	const dead = inPlace.filter((name) => !isNodeReady(origin.get('Node', name)!));
	const cordoned = nodesAt(steps, 'reboot').filter((name) => origin.get('Node', name)?.isCordoned);
	const waits = waitsIn(trial);
	const longest = maxBy(waits, ({time}) => time);
	return [
		...(longest ? [message('pods-await-place', unique(waits.map(({workload}) => workload)), longest.time)] : []),
		...movedAgain(trial),
		...[...groupBy(awaited, ({workload}) => workload)].map(([workload, pods]) =>
			message('job-holds-node', workload, unique(pods.map(({node = ''}) => node))),
		),
		...(dead.length > 0 ? [message('dead-nodes-left', dead)] : []),
		...(cordoned.length > 0 ? [message('left-cordoned-as-found', cordoned)] : []),
	];
}
