import {kindNames, type Kind} from '../api/kinds.ts';
import {memoize} from '../base/memo.ts';
import type {RecordOf} from '../api/records.ts';
import type {Census} from './census.ts';
import type {World} from './world.ts';

/** Hears of a change. It may plan tasks and keep ledgers, but not write to the state. */
type Notice<Of extends Kind = Kind> = (
	world: World,
	before: RecordOf<Of> | undefined,
	after: RecordOf<Of> | undefined,
) => void;

type Watch = {readonly kinds: readonly Kind[]; readonly notice: Notice};

export const watch = <Of extends Kind>(kinds: readonly Of[], notice: Notice<Of>): Watch => ({
	kinds,
	notice: notice as unknown as Notice,
});

export type Controller = {
	readonly watches: readonly Watch[];
	/** Picks up what was under way in the cluster that was copied. */
	readonly resume?: (world: World, census: Census) => void;
};

/** Who hears of each kind, in the controllers' order. */
export const noticesByKind = memoize((controllers: readonly Controller[]): ReadonlyMap<Kind, readonly Notice[]> => {
	const watches = controllers.flatMap((controller) => controller.watches);
	const noticesOf = (kind: Kind) => watches.filter(({kinds}) => kinds.includes(kind)).map(({notice}) => notice);
	return new Map(kindNames.map((kind) => [kind, noticesOf(kind)]));
});
