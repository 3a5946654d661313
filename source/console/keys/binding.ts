import type {Session} from '../session.ts';

export type Label = {readonly en: string; readonly fr: string};

export type Binding = {
	/** As `keystrokesOf` names them. The footer shows the first. */
	readonly keys: readonly string[];
	/** For the help and docs/keys.md. */
	readonly help: string;
	/** For the footer, which shows the bindings that apply, lowest `rank` first, as far as there is room. */
	readonly hint?: Label & {readonly rank: number};
	/** Where two bindings share a key, the first that applies takes it. */
	readonly when?: (session: Session) => boolean;
	/** It changes the cluster, and so is not bound on a read-only one. */
	readonly isChange?: boolean;
	readonly run: (session: Session, key: string) => unknown;
};

export type Section = {readonly title: string; readonly bindings: readonly Binding[]};

export const hint = (rank: number, en: string, fr = en): Binding['hint'] => ({rank, en, fr});
