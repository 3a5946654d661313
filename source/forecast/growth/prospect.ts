import type {Node, Pod} from '../../api/records.ts';
import type {Message} from '../../base/message.ts';
import type {ClusterState} from '../../state/state.ts';

/** A node that an autoscaler could add. */
export type Prospect = Pick<Node, 'labels' | 'taints' | 'allocatable'> & {
	/** An existing node, whose other traits it would have. */
	readonly model: Node;
	readonly group: Message;
	/** How long it usually takes to come, at the least and the most. */
	readonly minutes: readonly [number, number];
	/** Why the autoscaler would not add it after all. */
	readonly bar: Message | undefined;
};

/** Lists an autoscaler's prospects for a pod, preferred first. `models` are the nodes of the zones that are up. */
export type Autoscaler = (state: ClusterState, pod: Pod, models: readonly Node[]) => Prospect[];
