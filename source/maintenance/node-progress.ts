import {hasStatus} from '../base/errors.ts';
import type {Node} from '../api/records.ts';
import type {ClusterState} from '../state/state.ts';
import type {Actor} from '../operations/action.ts';
import {journalOf, notesOf, writeNote, type JournalledRun, type Run} from '../operations/journal.ts';

const noteKey = 'plan';
const steps = ['begun', 'worked', 'done'] as const;

/** How far a node has come, and what it was like before. The journal that holds it has the format's version. */
export type Entry = {readonly step: (typeof steps)[number]; readonly wasCordoned: boolean; readonly bootId: string};

export function entryOf(node: Node | undefined, run: Run): Entry | undefined {
	const note = node && notesOf(node).find((note) => note.key === noteKey && note.run.id === run.id);
	const [word, cordon, bootId = ''] = note?.value.split(' ') ?? [];
	const step = steps.find((step) => step === word);
	return step && {step, wasCordoned: cordon === 'cordoned', bootId};
}

/** A node that has been deleted needs no more writes. */
export async function unlessGone(
	cluster: Actor['cluster'],
	node: string,
	write: () => Promise<unknown>,
): Promise<void> {
	try {
		if (cluster.state.get('Node', node)) {
			await write();
		}
	} catch (error) {
		if (!hasStatus(error, 404)) {
			throw error;
		}
	}
}

export async function writeEntry(actor: Actor, node: string, entry: Entry | undefined): Promise<void> {
	const value = entry && `${entry.step} ${entry.wasCordoned ? 'cordoned' : 'open'} ${entry.bootId}`;
	await unlessGone(actor.cluster, node, async () => writeNote(actor, node, noteKey, value));
}

/** The runs that have a plan's progress on any of these nodes. */
export function rollsOn(state: ClusterState, nodes: readonly string[]): JournalledRun[] {
	const notes = nodes.flatMap((name) => state.get('Node', name) ?? []).flatMap((node) => notesOf(node));
	const ids = new Set(notes.filter(({key}) => key === noteKey).map(({run}) => run.id));
	return journalOf(state).filter(({id}) => ids.has(id));
}
