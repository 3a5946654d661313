import {RefusalError} from '../../base/errors.ts';
import {message, type Sayable} from '../../base/message.ts';
import {finalDifferences} from '../../guard/compare.ts';
import {Guard, type Policy} from '../../guard/guard.ts';
import type {Proposal} from '../../guard/proposal.ts';
import type {Action, Obstacle, Progress} from '../../operations/action.ts';
import {describeAction, kubectlFor} from '../../operations/describe.ts';
import {refusalsOf} from '../../operations/drain-filters.ts';
import {commandsFor} from '../../operations/surge/commands.ts';
import {obstacleLine, warningsOn} from '../../report/change.ts';
import {Timeline} from '../../state/timeline.ts';
import {words} from '../../words/console/actions.ts';
import {say} from '../../words/say.ts';
import {forecastOverlay, forecastParts} from '../forecasts/draw.ts';
import {underProbes} from '../probes.ts';
import type {ClusterTab} from '../shell/cluster-tab.ts';
import type {Choice} from '../shell/dialog.ts';
import type {Session} from '../shell/session.ts';
import type {Task} from '../shell/tasks.ts';
import {line, type Part} from '../text/line.ts';
import {bad, command, faint, good, warn} from '../text/theme.ts';
import {watchWaits} from '../why/waits.ts';
import {consoleQuestion, yes, type Confirmation} from './confirmation.ts';

/** Another action, a key away in the confirmation. */
export type Variant = Choice & {readonly action: Action};

type Extras = {
	/** What the confirmation says above the forecast. */
	readonly lines?: (action: Action) => readonly Part[];
	/** What it pins under the forecast. */
	readonly warning?: Sayable;
	readonly variants?: (action: Action) => readonly Variant[];
	/** Other answers, which are the caller's to follow. */
	readonly choices?: readonly Choice[];
	/** The change is made, though pods may take long to settle. */
	readonly onDone?: () => void;
	/** Throws if, once agreed, the action must not go ahead after all. */
	readonly check?: (action: Action) => void;
};

export function confirmationOf(proposal: Proposal, {cluster}: ClusterTab, extras: Extras = {}): Confirmation {
	const {action, forecast, hazards} = proposal;
	const {state, identity} = cluster;
	const warnings = refusalsOf(cluster, action).length > 0 ? [words.willBeRefused] : warningsOn(proposal, cluster);
	const risks = forecast.risks.filter((risk) => !hazards.includes(risk));
	const commands = commandsFor(action, state, identity.flags).map((text) => command(text));
	// A surge takes too many commands to pin.
	const isLong = commands.length > kubectlFor(action).length;
	return {
		identity,
		title: words.question(say(describeAction(action))),
		lines: [
			...(extras.lines?.(action) ?? []),
			...forecastParts({...forecast, risks}, state),
			...(isLong ? ['', ...commands] : []),
		],
		pinned: [
			extras.warning && bad(`! ${say(extras.warning)}`),
			...warnings.map((text) => warn(text)),
			...(isLong ? [] : commands),
		],
		overlay: forecastOverlay(forecast, [action]),
		hazards: hazards.map(({text}) => text),
		choices: extras.variants?.(action) ?? extras.choices,
	};
}

/** Shows an action's progress on the map and in its task. `blocked` gathers the pods that it cannot evict. */
function reporter(tab: ClusterTab, task: Task, action: Action, blocked: Map<string, Sayable>) {
	let evicted = 0;
	const show = (wait = '') => {
		const [reason] = blocked.values();
		const holding = reason ? words.blocked(blocked.size, wait || say(reason)) : wait;
		task.report([evicted > 0 && words.evicted(evicted), holding].filter(Boolean).join(', '));
	};

	const waits = watchWaits(tab, action, show);
	const report = (progress: Progress) => {
		tab.report(progress);
		waits?.note(progress);
		if (progress.type === 'blocked' && progress.cause !== 'terminating') {
			blocked.set(progress.pod.uid, progress.reason);
		} else if (progress.type === 'evicted' || progress.type === 'gone') {
			blocked.delete(progress.pod.uid);
			evicted += Number(progress.type === 'evicted');
		}

		show();
	};

	return {report, waits};
}

const failure = (title: string, [first, ...others]: readonly Obstacle[], hint?: string) =>
	first && new RefusalError(words.incomplete(title, obstacleLine(first), others.length), hint);

async function carryOut(session: Session, action: Action, task: Task, hooks: Pick<Policy, 'question'> & Extras) {
	const {tab, cluster} = session;
	const {signal, title} = task;
	const blocked = new Map<string, Sayable>();
	const {report, waits} = reporter(tab, task, action, blocked);
	const actor = {cluster, run: tab.run, signal, report};
	const guard = new Guard(actor, {isAlwaysAsking: true, question: hooks.question});
	task.report(words.forecasting);
	const {forecast} = await guard.clear(action);
	hooks.check?.(action);
	const refusal = failure(title, refusalsOf(cluster, action), words.unchanged);
	if (refusal) {
		throw refusal;
	}

	const timeline = new Timeline();
	const stopWatching = cluster.subscribe((change) => {
		timeline.apply(change, cluster.state);
	});
	task.draining = action.type === 'drain' ? action.nodes : [];
	task.report('');
	const work = async (brake: AbortSignal) => {
		const outcome = await guard.act(action, forecast, brake).finally(() => {
			waits?.stop();
			for (const uid of blocked.keys()) {
				tab.blocked.delete(uid);
			}
		});
		// All that is left is to watch the pods settle.
		Object.assign(task, {isHidden: true, isChange: false, draining: []});
		const shortfall = failure(title, outcome.obstacles);
		if (shortfall) {
			session.fail(shortfall);
		} else {
			session.tell(line(good(words.done), title));
			hooks.onDone?.();
		}

		const differences = await finalDifferences(
			{...actor, signal: AbortSignal.any([signal, brake])},
			forecast,
			timeline,
			outcome,
		);
		for (const difference of differences) {
			tab.note('differs', difference);
		}

		if (differences.length === 0 && forecast.pods.some(({fate}) => fate !== 'stays')) {
			tab.note('checked', describeAction(action), message('went-as-forecast'));
		}
	};

	try {
		await underProbes(guard, action, session.settings.probing, work);
	} catch (error) {
		if (!signal.aborted || !task.isChange) {
			throw error;
		}

		tab.note('cancelled', describeAction(action));
		session.tell(line(bad(words.cancelled), title, faint(words.stays)));
	} finally {
		stopWatching();
	}
}

async function futureDrainsWarningFor({cluster}: Session, action: Action, signal: AbortSignal) {
	if (cluster.identity.isReadonly || (action.type !== 'apply' && action.type !== 'scale')) {
		return undefined;
	}

	const {futureDrainsWarning} = await import('../../audit/future-drains.ts');
	return futureDrainsWarning(cluster, action, signal);
}

/** Forecasts an action, asks, and carries it out, all through the guard. Resolves to the key that answered. */
export async function attemptAction(session: Session, action: Action, extras: Extras = {}) {
	const {tab} = session;
	let answer: string | undefined;
	const work = async (task: Task) => {
		const onAnswer = (key: string | undefined) => {
			task.isHidden = key !== yes;
			answer = key;
		};

		task.report(words.forecasting);
		const warning = await futureDrainsWarningFor(session, action, task.signal);
		const question = (proposal: Proposal) => {
			task.isHidden = true;
			return consoleQuestion(session, {...confirmationOf(proposal, tab, {...extras, warning}), onAnswer}, task.signal);
		};

		await carryOut(session, action, task, {...extras, question});
	};

	await session.tasks.attempt(say(describeAction(action)), work, {isChange: true, action});
	return answer;
}

/** The same, and then the variant that was chosen instead, if any. */
export async function act(session: Session, action: Action, extras: Extras = {}): Promise<void> {
	const answer = await attemptAction(session, action, extras).catch(session.fail.bind(session));
	const variant = extras.variants?.(action).find(({key}) => key === answer);
	await (variant && act(session, variant.action, extras));
}
