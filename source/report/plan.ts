import {steeringTaint} from '../api/node-pools.ts';
import {formatTaint} from '../api/taints.ts';
import {groupBy} from '../base/collections.ts';
import {downByWave} from '../plan/harm.ts';
import type {BlockedNode, Plan} from '../plan/plan.ts';
import type {Suggestion} from '../plan/suggest.ts';
import {common} from '../words/report/common.ts';
import {words} from '../words/report/forecast.ts';
import {words as planning} from '../words/report/plan.ts';
import {say} from '../words/say.ts';
import {acceptedText} from './accepted.ts';
import {command, item, section, table, type Block, type Blocks} from './blocks.ts';
import {fixBlocks} from './forecast.ts';

function blockedBlock(same: readonly BlockedNode[]): Block {
	const [{verdict, reason, reasons = [], fixes}] = same as [BlockedNode];
	const names = same.map(({name}) => name);
	const lines = reasons.length > 1 ? reasons.map((text) => item(say(text))) : [];
	const text = `${common.verdicts[verdict]}.${lines.length > 0 ? '' : ` ${say(reason)}`}`;
	return item(words.labelled(words.listed(names, 12), text), [...lines, ...fixBlocks(fixes)]);
}

const riskItems = (accepted: Plan['accepted']) => accepted.map((risk) => item(acceptedText(risk)));

/** The command comes last, where it is easiest to copy. */
function suggestionBlock({command: text, placed, total, flags, accepted}: Suggestion): Block {
	const costs = [...flags.map((flag) => item(planning.costs[flag])), ...riskItems(accepted)];
	return section(planning.places(placed, total), [...costs, command(text)]);
}

/** `soak` is in milliseconds for each wave. */
export function planSummary({waves, seconds}: Plan, soak = 0): string {
	const time = Math.max(1, Math.round(seconds + (soak * waves.length) / 1000)) * 1000;
	return waves.length > 0 ? words.plan(waves.flat().length, waves.length, time) : words.noWave;
}

export const downLines = (plan: Plan): string[] =>
	downByWave(plan).map(({workload, wave, seconds, staysDown}) =>
		staysDown ? planning.staysDown(wave, workload) : planning.down(wave, workload, seconds),
	);

/** For a confirmation, given the waves as they will run. */
export const steeringLine = (waves: Plan['waves']): Block =>
	waves.length > 1 && planning.steers(formatTaint(steeringTaint));

export function planBlocks(plan: Plan, soak = 0): Blocks {
	const {waves, blocked, accepted, warnings, suggestion} = plan;
	const rows = waves.map((nodes, index) => [`${index + 1}.`, nodes.join(' ')]);
	const down = downLines(plan).map((line) => item(line));
	const cautions = warnings.map((warning) => item(say(warning)));
	return [
		planSummary(plan, soak),
		table(words.waveColumns, rows, true),
		section(planning.atZero, down),
		section(words.noOrder(blocked.length), [
			...[...groupBy(blocked, ({reason}) => say(reason)).values()].map((same) => blockedBlock(same)),
			!suggestion && blocked.some(({verdict}) => verdict !== 'blocked') && words.howToAccept,
		]),
		section(words.accepted, riskItems(accepted)),
		section(words.warnings, cautions),
		suggestion && suggestionBlock(suggestion),
	];
}
