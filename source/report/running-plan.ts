// Someone's plan, as `status` and a second console show it.
import {groupBy} from '../base/collections.ts';
import {message} from '../base/message.ts';
import {plainLine} from '../base/text.ts';
import type {PlanOn} from '../maintenance/standing.ts';
import {words as rolling} from '../words/report/plan-run.ts';
import {words} from '../words/report/status.ts';
import {say} from '../words/say.ts';
import {item, type Blocks} from './blocks.ts';

const timeOf = (time: number) => new Date(time).toJSON();

export const runningPlanJson = ({state, run, lastSeenAt, done, total, wave, waves, inHand, upgrade}: PlanOn) => ({
	state,
	run: run.id,
	owner: run.owner,
	pid: run.pid,
	startedAt: timeOf(run.startedAt),
	lastSeenAt: timeOf(lastSeenAt),
	done,
	total,
	wave,
	waves,
	inHand,
	upgrade,
});

/** Whose it is and whether it lives; how far it is; and the nodes in hand, if any. */
export function runningPlanLines(plan: PlanOn, now: number): string[] {
	const {state, run, lastSeenAt, done, total, wave, waves, inHand, upgrade} = plan;
	const age = Math.max(0, Math.round((now - (state === 'running' ? run.startedAt : lastSeenAt)) / 1000) * 1000) || 0;
	const stages: Record<string, string | undefined> = {...rolling.stages, ...words.planStages};
	const counts = [
		words.planDone(done, total),
		wave && waves ? words.planWave(wave, waves) : undefined,
		upgrade && say(message('nodes-upgraded', upgrade.upgraded, upgrade.total)),
	];
	const byStage = [...groupBy(inHand, ({stage}) => stage)].map(([stage, nodes]) =>
		rolling.stage(stages[stage] ?? stage, words.listed(nodes.map(({name}) => name))),
	);
	return [words.plans[state](run.owner, age), counts.filter(Boolean).join(', '), ...byStage].map((text) =>
		plainLine(text),
	);
}

export function runningPlanBlocks(plan: PlanOn, now: number): Blocks {
	const [title = '', ...rest] = runningPlanLines(plan, now);
	const {id, pid, startedAt} = plan.run;
	const isRunning = plan.state === 'running';
	const details = [...rest, words.planRun(id, pid, timeOf(startedAt)), !isRunning && words.planLeft(id)];
	return ['', item(title, details, isRunning ? 'warning' : 'bad')];
}
