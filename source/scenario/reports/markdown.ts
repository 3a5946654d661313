import type {Nodes, PhrasingContent, RootContent} from 'mdast';
import {gfmToMarkdown} from 'mdast-util-gfm';
import {toMarkdown} from 'mdast-util-to-markdown';
import type {Identity} from '../../cluster/cluster.ts';
import {plainLine} from '../../model/text.ts';
import type {Checkpoint, RunReport} from '../progress.ts';
import {recoveryOf, shortName} from '../summary.ts';

const text = (value: string | number): PhrasingContent[] => [{type: 'text', value: plainLine(String(value))}];
const heading = (depth: 1 | 2, title: string): RootContent => ({type: 'heading', depth, children: text(title)});

/** Nothing at all if it has no row. */
function section(title: string, header: readonly string[], rows: ReadonlyArray<Array<string | number>>): RootContent[] {
	const children = [header, ...rows].map((row) => ({
		type: 'tableRow' as const,
		children: row.map((cell) => ({type: 'tableCell' as const, children: text(cell)})),
	}));
	return rows.length > 0 ? [heading(2, title), {type: 'table', children}] : [];
}

const checkpointRow = ({title, result, saw}: Checkpoint) => [title, result, saw];

function runBlocks(run: RunReport, {name, mode, origin, version}: Identity, writtenAt: Date): RootContent[] {
	const facts = [
		['Scenario', run.name],
		['Result', run.result],
		['Reason', run.reason],
		['Cluster', `${name} (${[mode, origin, version].filter(Boolean).join(', ')})`],
		['Run', `${run.id}, in namespace ${run.namespace}, seed ${run.seed}`],
		['Took', `${run.seconds}s`],
		['Reported', writtenAt.toISOString()],
		['Left in the cluster', run.leftovers.join('; ') || 'nothing'],
		['To remove it', run.undoCommand],
	].flatMap(([fact = '', value]) => (value ? [[fact, value]] : []));
	const commands = run.steps.flatMap((step) => (step.result === 'skipped' ? [] : step.commands)).join('\n');
	return [
		heading(1, run.title),
		...section('Outcome', ['Fact', 'Value'], facts),
		...section(
			'Workloads',
			['Workload', 'Pods moved', 'Lowest ready', 'Time at zero', 'Time to recover'],
			run.summary.map((row) => [
				shortName(row.workload, run.namespace),
				row.moved,
				`${row.lowestReady}/${row.desired}`,
				`${row.secondsAtZero}s`,
				recoveryOf(row),
			]),
		),
		...section(
			'Invariants',
			['Invariant', 'Result', 'Last seen'],
			run.invariants.map((each) => checkpointRow(each)),
		),
		...section(
			'Steps',
			['Step', 'Title', 'Result', 'Took', 'Output'],
			run.steps.map((step, index) => [index + 1, step.title, step.result, `${step.seconds}s`, step.output.join('; ')]),
		),
		...section(
			'Checkpoints',
			['Step', 'Checkpoint', 'Result', 'Saw'],
			run.steps.flatMap((step, index) => step.checkpoints.map((each) => [index + 1, ...checkpointRow(each)])),
		),
		...(commands ? [heading(2, 'Commands'), {type: 'code' as const, lang: 'sh', value: commands}] : []),
	];
}

/** A report for a change ticket. */
export function markdownReport(runs: readonly RunReport[], identity: Identity, writtenAt = new Date()): string {
	const root: Nodes = {type: 'root', children: runs.flatMap((run) => runBlocks(run, identity, writtenAt))};
	return toMarkdown(root, {extensions: [gfmToMarkdown({tablePipeAlign: false})]});
}
