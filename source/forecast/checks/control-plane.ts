import {message, type Message} from '../../base/message.ts';
import {keepsQuorum} from '../../state/control-plane.ts';
import {nodesOf, type Rehearsal} from '../rehearse.ts';
import {degraded, type Check} from './check.ts';

function diagnose({base, actions, nodesOut}: Rehearsal): Message | undefined {
	const isReady = (name: string) => base.present.get('Node', name)?.ready === 'True';
	const members = base.members.map((member) => ({...member, isUp: member.isUp && isReady(member.name)}));
	const taken = members.filter(({name}) => nodesOut.has(name));
	const outage = nodesOf(actions.filter(({type}) => type === 'outage'));
	const stopped = taken.filter(({name, isUp}) => isUp && outage.includes(name)).map(({name}) => name);
	if (stopped.length > 0 && !keepsQuorum(members, stopped)) {
		return message('quorum-lost', stopped);
	}

	// A drain stops no static pod, but it comes before work that does.
	const [drained, ...others] = taken.map(({name}) => name).filter((name) => !outage.includes(name));
	if (drained !== undefined && others.length > 0) {
		return message('members-together', [drained, ...others]);
	}

	const down = members.filter(({name, isUp}) => name !== drained && (!isUp || outage.includes(name)));
	const names = down.map(({name}) => name);
	return drained !== undefined && down.length > 0 ? message('member-down', drained, names) : undefined;
}

/** The API must go on answering, and its nodes are maintained one at a time. */
export const checkControlPlane: Check = (rehearsal) => {
	const text = rehearsal.nodesOut.size > 0 && diagnose(rehearsal);
	return text ? [degraded(['control-plane', text])] : [];
};
