import type {Checkpoint, RunProgress, StepProgress} from '../scenario/progress.ts';
import {message} from '../base/message.ts';
import {say} from '../words/say.ts';
import {item, marked, type Blocks} from './blocks.ts';

/** What a log tells of a challenge, by name, so that it can tell each part once. */
export function challengeParts({challenge, checkpoints}: StepProgress): Record<string, Blocks> {
	if (!challenge) {
		return {};
	}

	const {goal, hints, hintCount, invariants} = challenge;
	const listed = (code: 'challenge-to-reach' | 'challenge-rules', claims: typeof checkpoints) =>
		claims.length > 0 &&
		item(
			say(message(code)),
			claims.map(({title}) => say(title)),
		);
	const told = hints.map((hint, index) => marked('doubt', say(message('challenge-hint', index + 1, hintCount, hint))));
	return {
		goal: [
			say(message('challenge-goal', goal)),
			listed('challenge-to-reach', checkpoints),
			listed('challenge-rules', invariants),
		],
		...Object.fromEntries(told.map((block, index) => [`hint ${index}`, [block]])),
	};
}

/** The scenario's own, then the rules of its challenges. */
export const allInvariants = ({invariants, steps}: RunProgress): Checkpoint[] => [
	...invariants,
	...steps.flatMap(({challenge}) => challenge?.invariants.filter(({result}) => result !== 'pending') ?? []),
];
