import process from 'node:process';
import {planOn} from '../../maintenance/standing.ts';
import {runningPlanLines} from '../../report/running-plan.ts';
import type {Session} from '../shell/session.ts';
import {paragraphs, line, type Line} from '../text/line.ts';
import {accent, bad} from '../text/theme.ts';

/** Under the header: the progress of a plan that another process runs, or has left. */
export function watchedPlanLines({tab, frames}: Session, width: number): Line[] {
	const plan = tab.journal.length > 0 ? planOn(tab.shown) : undefined;
	if (!plan || plan.run.pid === process.pid) {
		return [];
	}

	const isRunning = plan.state === 'running';
	if (isRunning) {
		// Its death changes nothing in the cluster, so only a clock can notice.
		frames.tick();
	}

	const text = runningPlanLines(plan, tab.shown.now()).join(' · ');
	return paragraphs([(isRunning ? accent : bad)(text)], width - 2)
		.slice(0, 2)
		.map((row) => line(' ', row));
}
