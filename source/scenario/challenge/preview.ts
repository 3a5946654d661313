import {message} from '../../base/message.ts';
import {kubectl} from '../../operations/describe.ts';
import {titleOf} from '../expect/observe.ts';
import {translate} from '../language.ts';
import type {InScope} from '../play/run-state.ts';
import type {StepProgress} from '../progress.ts';
import type {Step} from '../schema/step.ts';
import type {ChallengeProgress} from './progress.ts';
import type {Challenge} from './schema.ts';

export const unopened = ({goal, hints = [], invariants = []}: Challenge, language: string): ChallengeProgress => ({
	goal: translate(goal, language),
	hints: [],
	hintCount: hints.length,
	invariants: invariants.map((claim) => ({title: titleOf(claim, language), result: 'pending', saw: ''})),
});

/** What differs in how a challenge is shown, and the silent steps that set it up: those would give the answer away. */
export function challengePreview(turn: InScope, {challenge, title, say}: Step): Partial<StepProgress> {
	const {cluster, outline, scope, written, namespace, flags, language} = turn;
	if (challenge) {
		const look = kubectl(...flags, 'get', 'pods', '-o', 'wide', '-n', namespace);
		return {
			...(title === undefined && {title: message('title-challenge')}),
			commands: cluster.identity.mode === 'live' ? [look] : [],
			challenge: unopened(challenge, language),
		};
	}

	const last = outline.steps.findLastIndex((step) => step.scope === scope && step.written?.challenge);
	const isSilent = written && (title ?? say ?? written.ask) === undefined;
	const isSetUp = isSilent && outline.steps.slice(0, last + 1).some((step) => step.written === written);
	return isSetUp ? {title: message('title-set-up'), commands: [], manifest: undefined} : {};
}
