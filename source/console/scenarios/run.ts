import {partition, sortBy} from 'es-toolkit';
import {splitWorkloadId} from '../../api/kinds.ts';
import {message} from '../../base/message.ts';
import {compareText} from '../../base/text.ts';
import {runLanguage} from '../../report/scenario/language.ts';
import {spellOut} from '../../report/scenario/mistakes.ts';
import {confirmationOf} from '../../report/scenario/question.ts';
import {listScenarios} from '../../scenario/catalog.ts';
import {loadScenario} from '../../scenario/load.ts';
import type {CatalogEntry, Runs} from '../../scenario/progress.ts';
import {runScenario} from '../../scenario/runner.ts';
import type {Scenario} from '../../scenario/source-file.ts';
import {stageOf} from '../../scenario/stage.ts';
import {Stepper} from '../../scenario/stepper.ts';
import {drillable} from '../../scenario/subject/fitness.ts';
import {demoName, openDemo} from '../../simulator/demo.ts';
import {countHealthy, desiredOf} from '../../state/workloads.ts';
import {words} from '../../words/console/scenarios.ts';
import {say} from '../../words/say.ts';
import {consoleQuestion} from '../actions/confirmation.ts';
import type {Session} from '../shell/session.ts';
import type {Task} from '../shell/tasks.ts';
import {switchTo} from '../shell/twin.ts';
import {ListView, type Listing} from '../tables/view.tsx';
import {line} from '../text/line.ts';
import {bad, bold, faint} from '../text/theme.ts';
import {tidierOf} from './challenge.ts';
import {Presentation} from './presentation.ts';
import {countdownsIn} from './step-lines.ts';

const mildestFirst = ['lose-a-pod', 'be-preempted', 'be-drained', 'lose-a-node', 'lose-a-zone'];

async function present(session: Session, scenario: Scenario, runs: Runs, task: Task): Promise<void> {
	const {tab, frames} = session;
	const {signal, cancel} = task;
	const stepper = new Stepper(runs.isStepping, true);
	const presentation = new Presentation(stepper, runs.options?.followIn !== undefined, cancel, () =>
		countdownsIn(session.scene()),
	);
	session.presentation = presentation;
	const tidy = tidierOf(tab, session.tasks);
	const report = await runScenario(scenario, {
		...runLanguage,
		probing: session.settings.probing,
		...runs.options,
		cluster: tab.cluster,
		stepper,
		signal,
		question(question) {
			const confirmation = confirmationOf(question);
			return consoleQuestion(session, {...confirmation, title: words.ask(confirmation.title)}, signal);
		},
		report: tab.report.bind(tab),
		onProgress(progress) {
			// What blocked the last step's drain is history once the next one runs.
			const {result, actions = []} = progress.steps[progress.current] ?? {};
			if ((result === 'running' && actions.some(({type}) => type !== 'drain')) || progress.phase === 'cleaning') {
				tab.blocked.clear();
			}

			presentation.progress = progress;
			runs.options?.onProgress?.(progress);
			frames.soon();
		},
	});
	presentation.progress = report;
	runs.onReport?.(report);
	await tidy(report);
}

export async function runScenarios(session: Session, runs: Runs): Promise<void> {
	const work = async (task: Task) => {
		task.isHidden = true;
		try {
			await session.cluster.loaded();
			for (const scenario of runs.scenarios) {
				task.signal.throwIfAborted();
				await present(session, scenario, runs, task);
			}
		} finally {
			session.presentation = session.presentation?.isOver ? session.presentation : undefined;
		}
	};

	await session.tasks.start(words.task, work, {isChange: true});
}

/** From the general demo, a lesson moves to the cluster that it is written for. A recording is of one cluster only. */
async function setStage(session: Session, scenario: Scenario): Promise<void> {
	const {name, origin} = session.cluster.identity;
	const variant = stageOf([scenario]);
	const isPlainDemo = origin === 'built in' && name === demoName() && session.tab === session.home;
	if (variant && isPlainDemo && !session.settings.recorder) {
		const cluster = await openDemo({pace: 'real', variant});
		switchTo(session, () => session.tabFor(cluster));
		session.tell(words.onStage(cluster.identity.name, name));
	}
}

async function startChosen(
	session: Session,
	{path}: CatalogEntry,
	isStepping: boolean,
	workload?: string,
): Promise<void> {
	const scenario = await loadScenario(path).catch(spellOut);
	await setStage(session, scenario);
	// A second key may have started one while the file was being read.
	if (!session.presentation || session.presentation.isOver) {
		session.show(session.map);
		await runScenarios(session, {scenarios: [scenario], isStepping, options: {values: workload ? {workload} : {}}});
	}
}

/** For a drill that was chosen with no workload selected. */
function askWorkload(session: Session, entry: CatalogEntry, isStepping: boolean): void {
	const workloads = drillable(session.cluster.state).toSorted(compareText);
	const listing: Listing<string> = {
		name: 'scenarios',
		title: words.whichWorkload(entry.name),
		items: () => workloads,
		keyOf: (id) => id,
		empty: words.noWorkload,
		choose: async (id, key) => startChosen(session, entry, isStepping || key === 'n', id),
		columns: [
			['WORKLOAD', (id) => bold(id)],
			[words.ready, (id, {state}) => `${countHealthy(state.podsOf(id))}/${desiredOf(state, id)}`],
		],
	};
	session.open(new ListView(listing, true));
}

/** With a workload or one of its pods selected, the drills come first, aimed at it. */
export async function openPicker(session: Session): Promise<void> {
	const {pod, workload = pod?.workload} = session.target;
	const aim = workload && drillable(session.cluster.state).includes(workload) ? workload : undefined;
	const all = await listScenarios({folder: session.settings.folder, language: runLanguage.language});
	const [drills, others] = partition(all, ({isAimable}) => isAimable === true);
	const ranked = sortBy(drills, [({name}) => -mildestFirst.toReversed().indexOf(name)]);
	const entries = workload ? [...ranked, ...others] : [...others, ...ranked];
	const shown = ({title, isChallenge, isAimable}: CatalogEntry) =>
		isAimable && aim
			? line(title, faint(` → ${splitWorkloadId(aim).name}`))
			: isChallenge
				? say(message('challenge-named', title))
				: title;
	const listing: Listing<CatalogEntry> = {
		name: 'scenarios',
		title: words.picker,
		items: () => entries,
		keyOf: ({path}) => path,
		empty: words.none,
		above: () => (workload ? [aim ? words.aimedAt(aim) : faint(words.notDrillable(workload))] : []),
		async choose(entry, key) {
			if (entry.isAimable && !aim) {
				askWorkload(session, entry, key === 'n');
			} else {
				await startChosen(session, entry, key === 'n', entry.isAimable ? aim : undefined);
			}
		},
		below: (one) => ['', one.problem ? bad(say(one.problem)) : one.description, !one.isBuiltIn && faint(one.path)],
		columns: [
			[words.name, ({name, problem}) => (problem ? bad(name) : bold(name))],
			[words.shows, shown],
		],
	};
	session.open(new ListView(listing, true));
}
