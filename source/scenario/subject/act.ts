import {forecast} from '../../forecast/forecast.ts';
import type {Guard} from '../../guard/guard.ts';
import {reachesOut} from '../../guard/proposal.ts';
import type {Action, Outcome} from '../../operations/action.ts';
import type {InScope} from '../play/run-state.ts';
import {checkSparing} from './sparing.ts';

/** The cluster may have changed since the preflight, and `--yes` would agree to a bystander that is now in the way. */
export async function actOnSubject(action: Action, guard: Guard, step: InScope): Promise<Outcome> {
	const {cluster, subjects, scope, written, isLive, namespace} = step;
	const subject = written && subjects.of(scope);
	const isWatched = subject && isLive && reachesOut(action, {ownNamespace: namespace});
	const fresh = isWatched ? await forecast(cluster, [action], {signal: guard.actor.signal}) : undefined;
	if (subject && fresh) {
		checkSparing(fresh, subject, step);
	}

	subject?.expose(action);
	return guard.act(action, fresh);
}
