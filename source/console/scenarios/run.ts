import {listScenarios} from '../../scenario/catalog.ts';
import {loadScenario} from '../../scenario/load.ts';
import type {CatalogEntry, RunOptions, RunReport} from '../../scenario/progress.ts';
import {runScenario} from '../../scenario/runner.ts';
import {Stepper} from '../../scenario/stepper.ts';
import {consoleQuestion} from '../actions/confirmation.ts';
import type {Session} from '../shell/session.ts';
import type {Listing} from '../tables/listing.ts';
import {ListView} from '../tables/view.tsx';
import type {Task} from '../shell/tasks.ts';
import {bad, bold, faint} from '../text/theme.ts';
import {confirmationOf} from '../../report/scenario/question.ts';
import {Presentation} from './presentation.ts';
import {wordsIn} from './words.ts';

type Scenario = Parameters<typeof runScenario>[0];

/** Scenarios to run one after another, as `kubedrill run` asks. */
export type Runs = {
	readonly scenarios: readonly Scenario[];
	readonly options?: Omit<RunOptions, 'cluster'>;
	readonly isStepping?: boolean;
	readonly onReport?: (report: RunReport) => void;
};

async function present(session: Session, scenario: Scenario, runs: Runs, task: Task): Promise<void> {
	const {stage, settings, frames} = session;
	const {signal, cancel} = task;
	const stepper = new Stepper(runs.isStepping);
	const language = runs.options?.language ?? settings.language;
	const presentation = new Presentation(stepper, wordsIn(language), runs.options?.followIn !== undefined, cancel);
	session.presentation = presentation;
	const report = await runScenario(scenario, {
		...runs.options,
		cluster: stage.cluster,
		language,
		stepper,
		signal,
		question(question) {
			const confirmation = confirmationOf(question);
			return consoleQuestion(session, {...confirmation, title: `${confirmation.title}?`}, signal);
		},
		report: stage.report.bind(stage),
		onProgress(progress) {
			// What blocked the last step's drain is history once the next one runs.
			if (progress.steps[progress.current]?.actions.some(({type}) => type === 'uncordon') === true || progress.result) {
				stage.blocked.clear();
			}

			presentation.progress = progress;
			runs.options?.onProgress?.(progress);
			frames.soon();
		},
	});
	presentation.progress = report;
	runs.onReport?.(report);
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

	await session.tasks.start('A scenario', work, {isChange: true});
}

export async function startChosen(session: Session, {path}: CatalogEntry, isStepping: boolean): Promise<void> {
	const scenario = await loadScenario(path);
	// A second key may have started one while the file was being read.
	if (!session.presentation || session.presentation.isOver) {
		session.show(session.map);
		await runScenarios(session, {scenarios: [scenario], isStepping});
	}
}

export async function openPicker(session: Session): Promise<void> {
	const {folder, language} = session.settings;
	const entries = await listScenarios({folder, language});
	const listing: Listing<CatalogEntry> = {
		name: 'scenarios',
		title: 'Scenarios',
		items: () => entries,
		keyOf: ({path}) => path,
		empty: 'No scenario was found.',
		choose: async (entry, key) => startChosen(session, entry, key === 'n'),
		below: ({description, problem, path, isBuiltIn}) => [
			'',
			problem ? bad(problem) : description,
			!isBuiltIn && faint(path),
		],
		columns: [
			['NAME', ({name, problem}) => (problem ? bad(name) : bold(name))],
			['SHOWS', ({title}) => title],
		],
	};
	session.open(new ListView(listing, true));
}
