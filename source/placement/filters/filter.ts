import type {Message} from '../../base/message.ts';
import type {Pool} from '../node-selector.ts';
import type {Site, Subject} from '../subject.ts';

/** One reason why a pod cannot go on a node. */
export type Rejection = {
	/** The scheduler's own words. */
	readonly reason: string;
	/** Evicting pods from the node would not help. */
	readonly isUnresolvable: boolean;
	/** False where the scheduler would try evictions, and come to this same answer. */
	readonly isCurable?: () => boolean;
	/** In concrete terms. Only an explanation pays for it. */
	readonly describe: () => Message;
};

const rejecter =
	(isUnresolvable: boolean) =>
	(reason: string, describe: () => Message): Rejection => ({reason, isUnresolvable, describe});

export const resolvable = rejecter(false);
export const unresolvable = rejecter(true);

/** A rule, made ready for one pod. */
export type Check = {
	/** Every way in which a node breaks the rule. */
	readonly rejections: (site: Site) => readonly Rejection[];
	/**
	What alone decides between nodes, if that is known: the values of these labels, or else `node`, which is the node and
	its own pods, set against no more of this pod than `needsOf` has.
	*/
	readonly basis?: 'node' | readonly string[];
	/** Where that does not hold. */
	readonly isException?: (site: Site) => boolean;
	/** The scheduler's message counts all of them, where it usually counts the first. */
	readonly isEachCounted?: boolean;
	/** The only nodes that the scheduler looks at. */
	readonly nodeNames?: ReadonlySet<string>;
	/** No other node can pass, so these are tried first. */
	readonly pool?: Pool;
	/** A reason that holds for the whole cluster, and stands alone in the scheduler's message. */
	readonly refusal?: Rejection;
};

export function refuse(reason: string, text: Message): Check {
	const refusal = unresolvable(reason, () => text);
	return {refusal, rejections: () => [refusal]};
}

/** Gives nothing where the rule has no bearing on the pod. */
export type Filter = (subject: Subject) => Check | undefined;
