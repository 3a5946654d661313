import prettyMilliseconds from 'pretty-ms';
import type {Cluster} from '../cluster/cluster.ts';
import {InputError, RefusalError} from '../base/errors.ts';
import {suggestion} from '../base/spelling.ts';
import {counted} from '../base/text.ts';
import {journalOf, newRun, type JournalledRun} from '../operations/journal.ts';
import {undo} from '../operations/undo.ts';
import {defineCommand} from './command.ts';
import {confirmChange} from './confirm.ts';
import {outputFlags, sourceFlags, yesFlags} from './flags.ts';
import {log, printResult} from './output.ts';
import {openCluster} from './source.ts';

const ageOf = (run: JournalledRun, cluster: Cluster) => Math.max(0, cluster.now() - run.startedAt);

const runJson = (run: JournalledRun, cluster: Cluster) => ({
	id: run.id,
	title: run.title,
	owner: run.owner,
	ageSeconds: Math.round(ageOf(run, cluster) / 1000),
	mine: run.isMine,
	running: run.isRunning,
	changes: run.changes,
	unreadable: run.unreadable,
});

function runLines(run: JournalledRun, cluster: Cluster): string[] {
	const age = prettyMilliseconds(Math.max(1000, ageOf(run, cluster)), {compact: true});
	const details = [
		...run.changes,
		...run.unreadable.map((name) => `${name} has an entry that this version cannot read`),
	];
	return [
		`${run.id}  ${run.title}  by ${run.owner}, ${age} ago${run.isRunning ? ', still running' : ''}`,
		...(details.length > 0 ? details : ['only its notes are left']).map((detail) => `  ${detail}`),
	];
}

function choose(runs: readonly JournalledRun[], ids: readonly string[]): JournalledRun[] {
	const known = runs.map((run) => run.id);
	const missing = ids.find((id) => !known.includes(id));
	if (missing !== undefined) {
		throw new InputError(
			`No run "${missing}" has left anything in this cluster.`,
			suggestion(missing, known, '"kubedrill undo --list" shows the runs.'),
		);
	}

	return runs.filter((run) => (ids.length > 0 ? ids.includes(run.id) : run.isMine && !run.isRunning));
}

const whyKept = ({id, title, owner, isMine}: JournalledRun) =>
	`Run ${id} (${title}) ${isMine ? 'is still running' : `belongs to ${owner}`}; "kubedrill undo --run ${id}" reverts it.`;

export default defineCommand({
	usage: ['undo', 'undo --list', 'undo --run ID'],
	description:
		'Reverts what your runs that are no longer running left in the cluster, where it is still as they left it.\nEvicted pods do not move back.',
	flags: {
		list: {description: 'Show every run with its owner and age, and change nothing'},
		run: {value: 'ID', isMultiple: true, description: "Revert this run, even if it is running or someone else's"},
		...yesFlags,
		...sourceFlags,
		...outputFlags,
	},
	examples: ['undo', 'undo --list', 'undo --run 4k2x9q1m --context prod --yes'],
	async run({flags, signal}) {
		const cluster = await openCluster(flags, {signal});
		const {name} = cluster.identity;
		const runs = journalOf(cluster.state);
		if (flags.list) {
			printResult(flags.output, {runs: runs.map((run) => runJson(run, cluster))}, () =>
				runs.length > 0 ? runs.flatMap((run) => runLines(run, cluster)) : [`No run has left anything in ${name}.`],
			);
			return 0;
		}

		const chosen = choose(runs, flags.run);
		const kept = runs.filter((run) => !chosen.includes(run));
		const result = {runs: chosen.map((run) => runJson(run, cluster)), changed: [] as string[], left: [] as string[]};
		log(flags.run.length > 0 ? [] : kept.map((run) => whyKept(run)));
		if (chosen.length > 0) {
			log([`To undo on ${name}:`, ...chosen.flatMap((run) => runLines(run, cluster))]);
			await confirmChange(cluster, `Undo ${counted(chosen.length, 'run')}`, {yes: flags.yes, signal});
			await undo(
				{
					cluster,
					signal,
					run: newRun('undo', cluster.now()),
					report(progress) {
						if (progress.type === 'changed' || progress.type === 'left') {
							result[progress.type].push(progress.text);
						}
					},
				},
				chosen.map((run) => run.id),
			);
		}

		printResult(flags.output, result, () =>
			chosen.length > 0
				? [...result.changed, ...result.left.map((text) => `Left: ${text}`), `Undid ${counted(chosen.length, 'run')}.`]
				: [`Nothing to undo in ${name}.`],
		);
		if (cluster.state.gaps.has('Node')) {
			throw new RefusalError('Nodes could not be read, so changes to them may remain.', 'Use an account that may.');
		}

		return 0;
	},
});
