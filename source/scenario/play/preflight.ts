import {noop} from 'es-toolkit';
import {SimulatedCluster} from '../../simulator/index.ts';
import type {ApiObject} from '../../api/objects.ts';
import {InputError, KubedrillError, messageOf} from '../../base/errors.ts';
import type {Action} from '../../operations/action.ts';
import {UnmetNeedError, UnsafeStepError} from '../errors.ts';
import {Guard} from '../../guard/guard.ts';
import {propose, reachesOut, type Proposal} from '../../guard/proposal.ts';
import type {Doubt} from '../progress.ts';
import {checkSparing, withHazards} from '../subject/sparing.ts';
import type {Subject} from '../subject/subject.ts';
import {objectsIn} from './effects.ts';
import {Invariants} from './checkpoints.ts';
import {newRunState, setUpOf, type RunState} from './run-state.ts';
import {isLeftOut, playStep} from './step.ts';

/**
Plays the whole scenario on a copy, to learn what it will hit before anything changes.

Throws what would stop the real run halfway: an unmet need, a broken safety rule, a bad name. A failed checkpoint is only
a doubt, because the real cluster is the judge of those.
*/
export async function preflightOf(real: RunState, signal: AbortSignal, {shouldKeep = false, destination = 0} = {}) {
	const {cluster, run, namespace, outline} = real;
	const twin = SimulatedCluster.copyOf(cluster, {pace: 'instant'});
	const runState = newRunState(twin, real);
	/** Everything that the scenario did, its set-up first. */
	const actions: Action[] = [];
	/** The objects that it applied, but for those that a step expects the server to refuse. */
	const objects: ApiObject[] = [];
	/** The forecasts of the actions that reach beyond its namespace, the cleanup's last. */
	const proposals: Proposal[] = [];
	let doubt: Doubt | undefined;
	const scope = {ownNamespace: namespace, signal};
	const guard = new Guard({cluster: twin, run, signal}, scope);
	/** That of the step in hand, or of the last one. */
	let subject: Subject | undefined;
	const foresee = async (action: Action) => {
		if (cluster.identity.mode === 'live' && reachesOut(action, scope)) {
			const proposal = await propose(twin, action, scope);
			if (subject) {
				checkSparing(proposal.forecast, subject, runState);
			}

			proposals.push(subject ? withHazards(proposal, subject) : proposal);
		}
	};

	const act = async (action: Action) => {
		actions.push(action);
		await foresee(action);
		subject?.expose(action);
		return guard.act(action);
	};

	const invariants = new Invariants(runState);
	let number = 0;
	twin.subscribe(() => {
		try {
			invariants.look();
		} catch (error) {
			doubt ??= {step: number, text: messageOf(error)};
		}
	});

	try {
		await act(setUpOf(runState));
		for (const planned of outline.steps) {
			const first = actions.length;
			if (isLeftOut(runState, number++, destination)) {
				continue;
			}

			try {
				invariants.reach(planned);
				runState.subjects.reach({...runState, ...planned});
				subject = runState.subjects.of(planned.scope);
				await playStep({...runState, ...planned, signal, act, claim: async () => true, show: noop});
			} catch (error) {
				signal.throwIfAborted();
				const isCertain = doubt === undefined && (error instanceof UnmetNeedError || error instanceof InputError);
				if (isCertain || error instanceof UnsafeStepError || !(error instanceof KubedrillError)) {
					throw error;
				}

				doubt ??= {step: number, text: error.text};
			}

			objects.push(...objectsIn(planned.written?.refused ? [] : actions.slice(first)));
		}

		if (!shouldKeep) {
			await foresee({type: 'undo', runs: [run.id]});
		}
	} finally {
		runState.subjects.close();
		twin.close();
	}

	return {actions, objects, claimsNodes: runState.claimed.size > 0, proposals, doubt, subjects: runState.subjects};
}
