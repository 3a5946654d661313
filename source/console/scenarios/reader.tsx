import type {StepProgress} from '../../scenario/progress.ts';
import {SmallTable} from '../components/small-table.tsx';
import {DocumentView} from '../details/view.tsx';
import type {Session} from '../shell/session.ts';
import {bold} from '../text/theme.ts';
import {yamlLines} from '../text/yaml.ts';
import {drawn} from '../text/draw.ts';
import {line} from '../text/line.ts';
import {outputBlocks} from '../../report/scenario/summary.ts';
import {say} from '../../words/say.ts';
import {outcomeParts, stepParts, summaryRows, titleLine} from './steps.ts';

const mostSummaryRows = 10;

const recap = (step: StepProgress) => [titleLine(step), ...drawn(outputBlocks(step)).map((row) => line('    ', row))];

/** The step in hand with its whole manifest or, after the run, its summary and every step. */
export function openReader(session: Session): void {
	const {presentation} = session;
	if (!presentation?.progress) {
		return;
	}

	const {progress} = presentation;
	const current = () => presentation.progress ?? progress;
	session.open(
		new DocumentView({
			name: 'step',
			title: progress.title,
			parts() {
				const {step} = presentation;
				return step
					? [bold(say(step.title)), ...stepParts(step), '', ...yamlLines(step.manifest ?? '')]
					: [...outcomeParts(current()), '', ...current().steps.flatMap((step) => recap(step))];
			},
			footer() {
				const rows = presentation.step ? [] : summaryRows(current()).slice(0, mostSummaryRows);
				return rows.length > 0 ? {height: rows.length + 1, content: <SmallTable rows={rows} />} : undefined;
			},
		}),
	);
}
