import {pick} from 'es-toolkit';
import {InputError, RefusalError} from '../base/errors.ts';
import type {Sayable} from '../base/message.ts';
import {nearestWord} from '../base/spelling.ts';
import type {Cluster} from '../cluster/cluster.ts';
import type {Action, Progress} from '../operations/action.ts';
import {journalOf, type JournalledRun} from '../operations/journal.ts';
import {newRun} from '../operations/run.ts';
import {item, type Block} from '../report/blocks.ts';
import {consequenceBlocks} from '../report/change.ts';
import {words} from '../words/commands/undo.ts';
import {common} from '../words/report/common.ts';
import {say} from '../words/say.ts';
import {defineCommand} from './command.ts';
import {consentFlags, terminalGuard} from './confirm.ts';
import {outputFlags, sourceFlags} from './flags.ts';
import {log, printResult} from './output.ts';
import {openCluster} from './source.ts';

const ageOf = (run: JournalledRun, cluster: Cluster) => Math.max(0, cluster.now() - run.startedAt);

const runJson = (run: JournalledRun, cluster: Cluster) => ({
	...pick(run, ['id', 'title', 'owner']),
	ageSeconds: Math.round(ageOf(run, cluster) / 1000),
	mine: run.isMine,
	running: run.isRunning,
	changes: run.changes,
	unreadable: run.unreadable,
});

function runBlock(run: JournalledRun, cluster: Cluster): Block {
	const {id, title, owner, isRunning, changes, unreadable} = run;
	const origin = words.origin(owner, common.age(Math.max(1000, ageOf(run, cluster))), isRunning);
	const details = [...changes.map((change) => say(change)), ...unreadable.map((name) => words.unreadable(name))];
	return item(`${id}  ${title}  ${origin}`, details.length > 0 ? details : [words.onlyNotes]);
}

function choose(runs: readonly JournalledRun[], ids: readonly string[]): JournalledRun[] {
	const known = runs.map((run) => run.id);
	const missing = ids.find((id) => !known.includes(id));
	if (missing !== undefined) {
		throw new InputError(words.noSuchRun(missing), words.findRun(nearestWord(missing, known)));
	}

	return runs.filter((run) => (ids.length > 0 ? ids.includes(run.id) : run.isMine && !run.isRunning));
}

export default defineCommand({
	usage: ['undo', 'undo --list', 'undo --run ID'],
	description: words.description,
	flags: {
		list: {description: words.list},
		run: {value: 'ID', isMultiple: true, description: words.run},
		...consentFlags,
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
				runs.length > 0 ? runs.map((run) => runBlock(run, cluster)) : [words.noRuns(name)],
			);
			return 0;
		}

		const chosen = choose(runs, flags.run);
		const action = {type: 'undo', runs: chosen.map(({id}) => id)} satisfies Action;
		const result = {runs: chosen.map((run) => runJson(run, cluster)), changed: [] as Sayable[], left: [] as Sayable[]};
		const report = (progress: Progress) => {
			if ('text' in progress) {
				result[progress.type].push(progress.text);
			}
		};

		const finish = (last: string) => {
			const lines = [...result.changed.map((text) => say(text)), ...result.left.map((text) => words.left(say(text)))];
			printResult(flags.output, result, () => [...lines, last]);
		};

		log(flags.run.length > 0 ? [] : runs.filter((run) => !chosen.includes(run)).map((run) => words.kept(run)));
		if (chosen.length > 0) {
			const listing = [words.toUndo(name), ...chosen.map((run) => runBlock(run, cluster))];
			const actor = {cluster, signal, report, run: newRun('undo', cluster.now())};
			const guard = terminalGuard(actor, flags, (proposal) => [...listing, ...consequenceBlocks(proposal, cluster)]);
			const {forecast} = await guard.clear(action);
			// A plan may have been resumed while the question was on screen.
			const resumed = journalOf(cluster.state).find(({id, isRunning}) => isRunning && action.runs.includes(id));
			if (resumed && flags.run.length === 0) {
				throw new RefusalError(words.kept(resumed));
			}

			try {
				await guard.act(action, forecast);
			} catch (error) {
				finish(words.unfinished);
				throw error;
			}
		}

		finish(chosen.length > 0 ? words.undid(chosen.length) : words.nothing(name));
		if (cluster.state.gaps.has('Node')) {
			throw new RefusalError(words.nodesUnread, words.otherAccount);
		}

		return 0;
	},
});
