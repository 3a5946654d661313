import {compact} from 'es-toolkit';
import {messageOf} from '../base/errors.ts';
import {longestTimeout} from '../cluster/observers.ts';
import type {Forecast} from '../forecast/types.ts';
import {finalDifferences} from '../guard/compare.ts';
import {Guard} from '../guard/guard.ts';
import type {Action, Outcome} from '../operations/action.ts';
import {journalOf} from '../operations/journal.ts';
import type {Probes} from '../probes/probes.ts';
import type {Blocks} from '../report/blocks.ts';
import {Timeline} from '../state/timeline.ts';
import {words} from '../words/commands/drain.ts';
import {words as probeWords} from '../words/report/probes.ts';
import {say} from '../words/say.ts';
import {log} from './output.ts';

export type Drain = Extract<Action, {type: 'drain'}>;

/** Users notice the wait for a replacement too, so with probes a drain lasts until the pods are back. */
export async function drainProbed(guard: Guard, action: Drain, forecast: Forecast, probes: Probes): Promise<Outcome> {
	const {cluster, signal} = guard.actor;
	await probes.start(signal);
	if (!probes.isAsking) {
		return guard.act(action, forecast);
	}

	const timeline = new Timeline();
	const stopWatching = cluster.subscribe((change) => {
		timeline.apply(change, cluster.state);
	});
	try {
		const outcome = await guard.act(action, forecast, probes.signal);
		log(probeWords.awaiting);
		const {timeout = 0} = action.options;
		const timer = timeout > 0 ? AbortSignal.timeout(Math.min(timeout, longestTimeout)) : undefined;
		const patience = AbortSignal.any(compact([signal, probes.signal, timer]));
		try {
			const differences = await finalDifferences({...guard.actor, signal: patience}, forecast, timeline, outcome);
			log(differences.map((text) => say(text)));
			await probes.awaitRecovery(patience);
		} catch (error) {
			if (!timer?.aborted) {
				throw error;
			}

			log(probeWords.gaveUp);
		}

		await probes.catchUp(signal);
		probes.signal.throwIfAborted();
		return outcome;
	} finally {
		stopWatching();
	}
}

/** Takes back the cordons of a drain that a probe has stopped. That was agreed at the start, bar a hazard. */
export async function liftCordons({actor}: Guard, probes: Probes): Promise<Blocks> {
	if (!journalOf(actor.cluster.state).some(({id}) => id === actor.run.id)) {
		return [];
	}

	try {
		await new Guard(actor, {yes: true}).act({type: 'undo', runs: [actor.run.id]});
	} catch (error) {
		actor.signal?.throwIfAborted();
		return [say(messageOf(error)), words.reverts()];
	}

	await probes.catchUp(actor.signal);
	return [probeWords.undone];
}
