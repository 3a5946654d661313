import {RefusalError} from '../../base/errors.ts';
import {message, type Sayable} from '../../base/message.ts';
import {finalDifferences} from '../../guard/compare.ts';
import {Guard, UnconfirmedError} from '../../guard/guard.ts';
import type {Proposal} from '../../guard/proposal.ts';
import type {Action, Obstacle, Progress} from '../../operations/action.ts';
import {describeAction, kubectlFor} from '../../operations/describe.ts';
import {refusalsOf} from '../../operations/drain-filters.ts';
import {obstacleLine, warningsOn} from '../../report/change.ts';
import {Timeline} from '../../state/timeline.ts';
import {words} from '../../words/console/actions.ts';
import {say} from '../../words/say.ts';
import type {Choice} from '../shell/dialog.ts';
import {forecastOverlay, forecastParts} from '../forecasts/draw.ts';
import type {Session} from '../shell/session.ts';
import type {ClusterTab} from '../shell/cluster-tab.ts';
import type {Task} from '../shell/tasks.ts';
import {line, type Part} from '../text/line.ts';
import {bad, command, faint, good, warn} from '../text/theme.ts';
import {consoleQuestion, yes, type Confirmation} from './confirmation.ts';

/** Another action, a key away in the confirmation. */
export type Variant = Choice & {readonly action: Action};

export type Extras = {
	/** What the confirmation says above the forecast. */
	readonly lines?: (action: Action) => readonly Part[];
	readonly variants?: (action: Action) => readonly Variant[];
	/** Throws if, once agreed, the action must not go ahead after all. */
	readonly check?: (action: Action) => void;
};

export function confirmationOf(proposal: Proposal, {cluster}: ClusterTab, extras: Extras = {}): Confirmation {
	const {action, forecast, hazards} = proposal;
	const {state, identity} = cluster;
	const warnings = refusalsOf(cluster, action).length > 0 ? [words.willBeRefused] : warningsOn(proposal, cluster);
	const risks = forecast.risks.filter((risk) => !hazards.includes(risk));
	return {
		identity,
		title: words.question(say(describeAction(action))),
		lines: [...(extras.lines?.(action) ?? []), ...forecastParts({...forecast, risks}, state)],
		pinned: [...warnings.map((text) => warn(text)), ...kubectlFor(action, identity.flags).map((text) => command(text))],
		overlay: forecastOverlay(forecast, [action]),
		hazards: hazards.map(({text}) => text),
		choices: extras.variants?.(action),
	};
}

/** Shows an action's progress on the map and in its task, and takes it off the map at the end. */
function tracker(stage: ClusterTab, action: Action, task: Task) {
	const nodes = action.type === 'drain' ? action.nodes : [];
	const blocked = new Map<string, Sayable>();
	let evicted = 0;
	return {
		begin() {
			task.report('');
			for (const node of nodes) {
				stage.draining.add(node);
			}
		},
		report(progress: Progress) {
			stage.report(progress);
			if (progress.type === 'blocked' && progress.cause !== 'terminating') {
				blocked.set(progress.pod.uid, progress.reason);
			} else if (progress.type === 'evicted' || progress.type === 'gone') {
				blocked.delete(progress.pod.uid);
				evicted += Number(progress.type === 'evicted');
			}

			const [reason] = blocked.values();
			task.report(
				[evicted > 0 && words.evicted(evicted), reason && words.blocked(blocked.size, say(reason))]
					.filter(Boolean)
					.join(', '),
			);
		},
		end() {
			for (const node of nodes) {
				stage.draining.delete(node);
			}

			for (const uid of blocked.keys()) {
				stage.blocked.delete(uid);
			}
		},
	};
}

const failure = (title: string, first: Obstacle, count: number, hint?: string) =>
	new RefusalError(words.incomplete(title, obstacleLine(first), count - 1), hint);

/** Resolves with the variant that the user chose instead, if any. */
async function attempt(session: Session, action: Action, extras: Extras, task: Task): Promise<Action | undefined> {
	const {stage} = session;
	const {cluster, run} = stage;
	const {signal, title} = task;
	const {begin, report, end} = tracker(stage, action, task);
	let chosen: Action | undefined;
	const question = (proposal: Proposal) => {
		const onAnswer = (answer: string | undefined) => {
			task.isHidden = answer !== yes;
			chosen = extras.variants?.(action).find(({key}) => key === answer)?.action;
		};

		task.isHidden = true;
		return consoleQuestion(session, {...confirmationOf(proposal, stage, extras), onAnswer}, signal);
	};

	const guard = new Guard({cluster, run, signal, report}, {isAlwaysAsking: true, question});
	const timeline = new Timeline();
	let stopWatching: (() => void) | undefined;
	try {
		task.report(words.forecasting);
		const {forecast} = await guard.clear(action);
		extras.check?.(action);
		const refused = refusalsOf(cluster, action);
		if (refused[0]) {
			throw failure(title, refused[0], refused.length, words.unchanged);
		}

		stopWatching = cluster.subscribe((change) => {
			timeline.apply(change, cluster.state);
		});
		begin();
		const outcome = await guard.act(action, forecast).finally(end);
		// All that is left is to watch the pods settle.
		Object.assign(task, {isHidden: true, isChange: false});
		if (outcome.obstacles[0]) {
			session.fail(failure(title, outcome.obstacles[0], outcome.obstacles.length));
		} else {
			session.tell(line(good(words.done), title));
		}

		const differences = await finalDifferences(guard.actor, forecast, timeline, outcome);
		for (const difference of differences) {
			stage.note('differs', difference);
		}

		if (differences.length === 0 && forecast.pods.some(({fate}) => fate !== 'stays')) {
			stage.note('checked', describeAction(action), message('went-as-forecast'));
		}
	} catch (error) {
		if (signal.aborted && stopWatching && task.isChange) {
			stage.note('cancelled', describeAction(action));
			session.tell(line(bad(words.cancelled), title, faint(words.stays)));
		} else if (!(error instanceof UnconfirmedError && error.code === 'not-confirmed')) {
			throw error;
		}
	} finally {
		stopWatching?.();
	}

	return chosen;
}

/** Forecasts an action, asks, and carries it out, all through the guard. */
export async function act(session: Session, action: Action, extras: Extras = {}): Promise<void> {
	let variant: Action | undefined;
	const work = async (task: Task) => {
		variant = await attempt(session, action, extras, task);
	};

	await session.tasks.start(say(describeAction(action)), work, {isChange: true, action});
	if (variant) {
		await act(session, variant, extras);
	}
}
