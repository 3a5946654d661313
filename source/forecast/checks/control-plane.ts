import {message, type Message} from '../../base/message.ts';
import {lostPart, membersOf, servesApi} from '../../state/control-plane.ts';
import type {ClusterState} from '../../state/state.ts';
import {nodesOf, nodesShutDown, type Rehearsal} from '../rehearse.ts';
import type {Risk} from '../types.ts';
import {degraded, unknown, type Check} from './check.ts';

function diagnose({base, actions, nodesOut}: Rehearsal): Message | undefined {
	const isReady = (name: string) => base.present.get('Node', name)?.ready === 'True';
	const members = base.members.map((member) => (isReady(member.name) ? member : {...member, working: [], isUp: false}));
	const taken = members.filter(({name}) => nodesOut.has(name)).map(({name}) => name);
	const outage = nodesOf(actions.filter(({type}) => type === 'outage'));
	const stopped = taken.filter((name) => outage.includes(name));
	const lost = stopped.length > 0 && lostPart(members, stopped);
	if (lost) {
		return servesApi(lost) ? message('quorum-lost', stopped) : message('component-lost', stopped, lost);
	}

	// A drain stops no static pod, but it comes before work that does.
	const [drained, ...others] = taken.filter((name) => !outage.includes(name));
	if (drained !== undefined && others.length > 0) {
		return message('members-together', [drained, ...others]);
	}

	const down = members.filter(({name, isUp}) => name !== drained && (!isUp || outage.includes(name)));
	const names = down.map(({name}) => name);
	return drained !== undefined && down.length > 0 ? message('member-down', drained, names) : undefined;
}

/** One for each of these nodes that the API cannot do without, even while every other is healthy. */
export function apiDowntimes(state: ClusterState, nodes: readonly string[]): Risk[] {
	const members = membersOf(state).map((member) => ({...member, working: member.parts}));
	return members
		.filter(({name}) => nodes.includes(name) && lostPart(members, [name]))
		.map(({name}) => degraded(['api-downtime', message('roll-loses-quorum', name, members.length)]));
}

/** A part whose every pod is unready may still work between its restarts, or behind a dead kubelet. */
function doubtIdleParts({base: {members}, createdPods}: Rehearsal): Risk[] {
	const lost = createdPods.size > 0 && lostPart(members);
	const down = members.filter(({parts, working}) => lost && parts.includes(lost) && !working.includes(lost));
	const names = down.map(({name}) => name);
	return lost ? [unknown(['control-plane', message('component-unready', names, lost)])] : [];
}

/** The API must go on answering, and its nodes are maintained one at a time. */
export const checkControlPlane: Check = (rehearsal) => {
	const {base, actions, nodesOut, isRoll} = rehearsal;
	const members = base.members.map(({name}) => name);
	const turns = isRoll ? members.filter((name) => nodesOut.has(name)).map((name) => new Set([name])) : [nodesOut];
	const text = turns.map((out) => out.size > 0 && diagnose({...rehearsal, nodesOut: out})).find(Boolean);
	if (text) {
		return [degraded(['control-plane', text])];
	}

	const stopping = nodesShutDown(actions).filter((name) => members.includes(name));
	return [...(stopping.length > 0 ? apiDowntimes(base.present, stopping) : []), ...doubtIdleParts(rehearsal)];
};
