// A drain leaves static pods alone, but a roll's node goes down.
import {message, type Message} from '../base/message.ts';
import {membersOf} from '../state/control-plane.ts';
import type {ClusterState} from '../state/state.ts';
import {progressIn} from './node-progress.ts';

/** Why none of these nodes may go down now. A member that any plan has in hand may be going down, whatever it reads. */
export function otherMemberOut(state: ClusterState, nodes: readonly string[]): Message | undefined {
	const members = membersOf(state);
	const own = members.find(({name}) => nodes.includes(name));
	const inHand = new Set(own ? progressIn(state).flatMap(({node, entry}) => (entry.step === 'done' ? [] : node)) : []);
	const out = members.find(({name, isUp}) => name !== own?.name && (!isUp || inHand.has(name)));
	return own && out && message('other-member-out', out.name, own.name);
}
