// A roll's progress, as notes in the journal of each node.
import {createHash} from 'node:crypto';
import {attempt} from 'es-toolkit';
import type {Node} from '../api/records.ts';
import {notesOf, type JournalNote} from '../operations/journal.ts';
import {type Run} from '../operations/run.ts';
import type {ClusterState} from '../state/state.ts';

export const progressKey = 'plan';
export const lockKey = 'lock';

const steps = ['begun', 'worked', 'done'] as const;

/** How many ready pods a workload should have while a node is out, and once it is back. */
export type Target = readonly [workload: string, whileOut: number, onceBack: number];

/** All that a resume has to know of a node. Entries of the first release have only the first three fields. */
export type Entry = {
	readonly step: (typeof steps)[number];
	readonly wasCordoned: boolean;
	readonly bootId: string;
	/** The digest of the command that did the work. */
	readonly work?: string;
	/** That of the `--before` that it has had. */
	readonly before?: string;
	/** The roll has a gate, which has yet to pass for this node. */
	readonly owesGate?: boolean;
	/** When its wave began, and for how many seconds that wave's drain was forecast. */
	readonly wave?: {readonly at: number; readonly seconds: number};
	readonly doneAt?: number;
	/** How many nodes the roll has in all. */
	readonly total?: number;
	readonly targets?: readonly Target[];
	/** The DaemonSets and static pods that must be ready on it afterwards. */
	readonly agents?: readonly string[];
	/** The process of a command that has not been seen to end. */
	readonly command?: Pick<Run, 'owner' | 'pid'> & {readonly at: number};
	/** On the last note to be cleared: the digests of the nodes that were done, whose own notes may be gone. */
	readonly finished?: readonly string[];
};

/** Short enough for thousands to fit in one annotation, and it keeps a command's secrets out of the cluster. */
export const digestOf = (text = ''): string => createHash('sha256').update(text).digest('base64url').slice(0, 10);

function readEntry(value: string): Entry | undefined {
	const [word, cordon, bootId = '', ...rest] = value.split(' ');
	const step = steps.find((step) => step === word);
	const [, details] = attempt(() => JSON.parse(rest.join(' ') || '{}') as Partial<Entry>);
	return step && {...details, step, wasCordoned: cordon === 'cordoned', bootId};
}

export const formatEntry = ({step, wasCordoned, bootId, ...details}: Entry): string =>
	`${step} ${wasCordoned ? 'cordoned' : 'open'} ${bootId} ${JSON.stringify(details)}`;

export const notesOn = (nodes: readonly Node[], key: string): Array<JournalNote & {readonly node: string}> =>
	nodes.flatMap((node) => notesOf(node).flatMap((note) => (note.key === key ? {...note, node: node.name} : [])));

/** Every plan's progress. */
export const progressIn = (state: Pick<ClusterState, 'nodes'>) =>
	notesOn(state.nodes(), progressKey).flatMap((note) => {
		const entry = readEntry(note.value);
		return entry ? {...note, entry} : [];
	});

/** One run's progress, by node. */
export const entriesOf = (state: ClusterState, run: Run): Map<string, Entry> =>
	new Map(progressIn(state).flatMap((note) => (note.run.id === run.id ? [[note.node, note.entry]] : [])));
