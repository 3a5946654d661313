import {outputBlocks} from '../../report/scenario/summary.ts';
import type {StepProgress} from '../../scenario/progress.ts';
import {say} from '../../words/say.ts';
import {openDocument} from '../components/document.tsx';
import {smallTable} from '../components/small-table.tsx';
import type {Session} from '../shell/session.ts';
import {drawn} from '../text/draw.ts';
import {line} from '../text/line.ts';
import {bold, heading} from '../text/theme.ts';
import {manifestExcerpt, wholeManifest} from './manifest.ts';
import {summaryRows} from './presentation.ts';
import {outcomeParts, stepParts, titleLine} from './step-lines.ts';

const mostSummaryRows = 10;

const recap = (step: StepProgress) => [
	step.number?.endsWith('.1') && step.section && heading(step.section),
	titleLine(step),
	...drawn(outputBlocks(step)).map((row) => line('    ', row)),
];

const ruleOf = (step: StepProgress) => (step.highlights?.length ? [...manifestExcerpt(step).rules, ''] : []);

/** The step in hand with its whole manifest or, after the run, its summary and every step. */
export function openReader(session: Session): void {
	const {presentation} = session;
	if (!presentation?.progress) {
		return;
	}

	const {progress} = presentation;
	const current = () => presentation.progress ?? progress;
	const played = () =>
		current().steps.filter(({result}, index) => result !== 'skipped' || index >= presentation.stepper.destination);
	openDocument(session, {
		name: 'step',
		title: progress.title,
		parts() {
			const {step} = presentation;
			return step
				? [bold(say(step.title)), ...stepParts(step), '', ...ruleOf(step), ...wholeManifest(step)]
				: [...outcomeParts(current()), '', ...played().flatMap((step) => recap(step))];
		},
		footer: () => smallTable(presentation.step ? [] : summaryRows(current()).slice(0, mostSummaryRows)),
	});
}
