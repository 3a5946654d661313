import type {Identity} from '../../cluster/cluster.ts';
import type {Checkpoint, RunReport} from '../../scenario/progress.ts';
import {words as drillWords} from '../../words/report/drills.ts';
import {words} from '../../words/report/scenario.ts';
import {say} from '../../words/say.ts';
import {command, section, table, type Document, type Table} from '../blocks.ts';
import {allInvariants} from '../challenge.ts';
import {probesBlock} from '../probes.ts';
import {textLines} from '../text.ts';
import {scoresTable} from './scores.ts';
import {outputBlocks, workloadCells} from './summary.ts';

const checkpointRow = ({title, result, saw}: Checkpoint) => [say(title), words.results[result], say(saw)];

const titled = ([title = '', ...header]: readonly string[], rows: Table['rows']) =>
	section(title, [table(header, rows)]);

/** A report for a change ticket. */
export function runDocument(run: RunReport, {name, mode, origin, version}: Identity, writtenAt = new Date()): Document {
	const values = [
		run.name,
		words.results[run.result],
		run.reason && say(run.reason),
		`${name} (${[words.modes[mode], say(origin), version].filter(Boolean).join(', ')})`,
		words.identity(run.id, run.visited ?? run.namespace, run.seed),
		words.seconds(run.seconds),
		writtenAt.toISOString(),
		run.leftovers.map((text) => say(text)).join('; ') || words.nothing,
		run.undoCommand,
	];
	const facts = words.facts.flatMap((fact, index) => (values[index] ? [[fact, values[index]]] : []));
	const workloads = run.summary.map((row) => workloadCells(row, run.namespace));
	const invariants = allInvariants(run).map((each) => checkpointRow(each));
	const steps = run.steps.map((step, index) => [
		`${index + 1}`,
		say(step.title),
		words.results[step.result],
		words.seconds(step.seconds),
		textLines(outputBlocks(step)).join('; '),
	]);
	const checkpoints = run.steps.flatMap((step, index) =>
		step.checkpoints.map((each) => [`${index + 1}`, ...checkpointRow(each)]),
	);
	const commands = run.steps.flatMap((step) => (step.result === 'skipped' ? [] : step.commands));
	return [
		run.title,
		titled(words.outcome, facts),
		section(drillWords.title, [scoresTable(run.scores)]),
		titled(words.workloads, workloads),
		probesBlock(run.probes),
		titled(words.invariants, invariants),
		titled(words.steps, steps),
		titled(words.checkpoints, checkpoints),
		section(words.commands, [commands.length > 0 && command(commands.join('\n'))]),
	];
}
