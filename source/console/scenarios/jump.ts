// Going to another step of the scenario on screen.
import {RefusalError} from '../../base/errors.ts';
import type {StepProgress} from '../../scenario/progress.ts';
import {words} from '../../words/console/scenarios.ts';
import {say} from '../../words/say.ts';
import type {Session} from '../shell/session.ts';
import {ListView} from '../tables/view.tsx';
import {bold, faint} from '../text/theme.ts';
import {steer} from '../time/controls.ts';

function goTo(session: Session, index: number): void {
	const {presentation, tab} = session;
	const {current = 0, result} = presentation?.progress ?? {};
	if (!presentation || result !== undefined || (index === current && presentation.step?.result === 'pending')) {
		return;
	}

	// The run starts over, and would find nodes that are not as it needs them.
	if (index <= current && tab.journal.some(({id, changes}) => id === tab.run.id && changes.length > 0)) {
		throw new RefusalError(words.ownChanges, words.undoFirst);
	}

	steer('step')(session);
	presentation.stepper.goTo(index);
}

/** To just before the last step that ran. */
export function stepBack(session: Session): void {
	const {progress, stepper, step} = session.presentation ?? {};
	if (progress && stepper) {
		const hasBegun = step !== undefined && step.result !== 'pending';
		const index =
			Math.max(stepper.destination, progress.current + Number(hasBegun && progress.current >= stepper.destination)) - 1;
		if (index < 0) {
			session.tell(words.atFirstStep);
		} else {
			goTo(session, index);
		}
	}
}

const opensSection = ({number}: StepProgress) => number?.endsWith('.1') === true;

/** The handout's steps, with those of the one in hand unfolded. A scenario with no numbers lists every step. */
export function openSteps(session: Session): void {
	const {steps = [], current = 0} = session.presentation?.progress ?? {};
	const sectionOf = (step?: StepProgress) => step?.number?.split('.')[0];
	const rows = steps.flatMap((step, index) => {
		const isUnfolded = sectionOf(step) === undefined || sectionOf(step) === sectionOf(steps[current]);
		return [
			...(opensSection(step) ? [{index, number: sectionOf(step), title: bold(step.section ?? say(step.title))}] : []),
			...(isUnfolded ? [{index, number: step.number ?? String(index + 1), title: say(step.title)}] : []),
		];
	});
	const isLive = session.cluster.identity.mode === 'live';
	const view = new ListView<(typeof rows)[number]>(
		{
			name: 'steps',
			title: words.steps,
			items: () => rows,
			keyOf: (row) => row,
			empty: words.checking,
			columns: [
				[words.step, ({number}) => number],
				[words.shows, ({title}) => title],
			],
			below: ({index}) => ['', faint(index > current ? words.jumpsAhead : words.jumpsBack(isLive))],
			choose({index}) {
				session.show(session.map);
				goTo(session, index);
			},
		},
		true,
	);
	session.open(view);
	for (let row = rows.findLastIndex(({index}) => index <= current); row > 0; row--) {
		view.move('down', session.scene());
	}
}
