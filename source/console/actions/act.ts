import {DeclinedError, guarded, type Proposal} from '../../guard/old-guard.ts';
import {RefusalError} from '../../base/errors.ts';
import type {ClusterState} from '../../state/state.ts';
import {counted} from '../../base/text.ts';
import type {Action, Outcome, Progress} from '../../operations/action.ts';
import {describeAction} from '../../operations/describe.ts';
import type {Choice} from '../shell/dialog.ts';
import {forecastOverlay, forecastParts} from '../forecasts/draw.ts';
import type {Session} from '../shell/session.ts';
import type {ClusterTab} from '../shell/cluster-tab.ts';
import type {Task} from '../shell/tasks.ts';
import {line, type Part} from '../text/line.ts';
import {bad, command, faint, good, warn} from '../text/theme.ts';
import {confirm, yes, type Confirmation} from './confirmation.ts';

/** Another action, a key away in the confirmation. */
export type Variant = Choice & {readonly action: Action};

export type Extras = {
	/** What the confirmation says above the forecast. */
	readonly lines?: (action: Action) => readonly Part[];
	readonly variants?: (proposal: Proposal) => readonly Variant[];
};

function confirmationOf(proposal: Proposal, extras: Extras, state: ClusterState): Confirmation {
	const {action, description, commands, forecast, hazards, warning} = proposal;
	return {
		title: `${description}?`,
		lines: [...(extras.lines?.(action) ?? []), ...forecastParts(forecast, state)],
		pinned: [warning && warn(warning), ...commands.map((text) => command(text))],
		overlay: forecastOverlay(forecast, [action]),
		hazards: hazards.map(({text}) => text),
		node: hazards[0]?.node,
		choices: extras.variants?.(proposal),
	};
}

/** Shows an action's progress on the map and in its task, and takes it off the map at the end. */
function tracker(stage: ClusterTab, action: Action, task: Task) {
	const nodes = action.type === 'drain' ? action.nodes : [];
	const blocked = new Map<string, string>();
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
				[evicted > 0 && `${evicted} evicted`, reason && `${blocked.size} blocked: ${reason}`]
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

function announce(session: Session, title: string, {obstacles}: Outcome): void {
	const [first] = obstacles;
	if (first) {
		const others = obstacles.length > 1 ? ` (and ${counted(obstacles.length - 1, 'more pod')})` : '';
		session.fail(new RefusalError(`${title} did not complete: ${first.pod.key}: ${first.reason}${others}`));
	} else {
		session.tell(line(good('Done: '), title));
	}
}

async function attempt(session: Session, action: Action, extras: Extras, task: Task): Promise<Action | undefined> {
	const {stage} = session;
	const {begin, report, end} = tracker(stage, action, task);
	let chosen: Action | undefined;
	let hasBegun = false;
	try {
		task.report('forecasting…');
		await stage.cluster.loaded();
		const {differences, forecast} = await guarded(
			action,
			{cluster: stage.cluster, run: stage.run, signal: task.signal, report},
			{
				async confirm(proposal) {
					task.isHidden = true;
					const answer = await confirm(session, confirmationOf(proposal, extras, stage.cluster.state), task.signal);
					task.isHidden = answer !== yes;
					chosen = extras.variants?.(proposal).find(({key}) => key === answer)?.action;
					hasBegun = answer === yes;
					if (hasBegun) {
						begin();
					}

					return hasBegun;
				},
				onPerformed(outcome) {
					// All that is left is to watch the pods settle.
					Object.assign(task, {isHidden: true, isChange: false});
					end();
					announce(session, task.title, outcome);
				},
			},
		);
		for (const difference of differences) {
			stage.note('differs', difference);
		}

		if (differences.length === 0 && forecast.pods.some(({fate}) => fate !== 'stays')) {
			stage.note('checked', task.title, 'went as forecast');
		}
	} catch (error) {
		if (task.signal.aborted && hasBegun && task.isChange) {
			stage.note('cancelled', task.title);
			session.tell(line(bad('Cancelled: '), task.title, faint('. What it had changed stays until U undoes it.')));
		} else if (!(error instanceof DeclinedError)) {
			throw error;
		}
	} finally {
		if (task.isChange && hasBegun) {
			end();
		}
	}

	return chosen;
}

/** Forecasts an action, asks, and carries it out, all through the guard. */
export async function act(session: Session, action: Action, extras: Extras = {}): Promise<void> {
	let variant: Action | undefined;
	const work = async (task: Task) => {
		variant = await attempt(session, action, extras, task);
	};

	await session.tasks.start(describeAction(action), work, {isChange: true, action});
	if (variant) {
		await act(session, variant, extras);
	}
}
