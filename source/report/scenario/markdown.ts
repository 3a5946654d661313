import type {RootContent} from 'mdast';
import type {Identity} from '../../cluster/cluster.ts';
import {code, heading, markdownOf, tableSection} from '../old-markdown.ts';
import type {Checkpoint, RunReport} from '../../scenario/progress.ts';
import {recoveryOf, shortName} from './summary.ts';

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
	const commands = run.steps.flatMap((step) => (step.result === 'skipped' ? [] : step.commands));
	return [
		heading(1, run.title),
		...tableSection('Outcome', ['Fact', 'Value'], facts),
		...tableSection(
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
		...tableSection(
			'Invariants',
			['Invariant', 'Result', 'Last seen'],
			run.invariants.map((each) => checkpointRow(each)),
		),
		...tableSection(
			'Steps',
			['Step', 'Title', 'Result', 'Took', 'Output'],
			run.steps.map((step, index) => [index + 1, step.title, step.result, `${step.seconds}s`, step.output.join('; ')]),
		),
		...tableSection(
			'Checkpoints',
			['Step', 'Checkpoint', 'Result', 'Saw'],
			run.steps.flatMap((step, index) => step.checkpoints.map((each) => [index + 1, ...checkpointRow(each)])),
		),
		...(commands.length > 0 ? [heading(2, 'Commands'), code('sh', commands)] : []),
	];
}

/** A report for a change ticket. */
export function markdownReport(runs: readonly RunReport[], identity: Identity, writtenAt = new Date()): string {
	return markdownOf(runs.flatMap((run) => runBlocks(run, identity, writtenAt)));
}
