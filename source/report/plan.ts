import {groupBy} from '../base/collections.ts';
import type {BlockedNode, Plan} from '../plan/plan.ts';
import {common} from '../words/report/common.ts';
import {words} from '../words/report/forecast.ts';
import {say} from '../words/say.ts';
import {item, section, table, type Block, type Blocks} from './blocks.ts';
import {fixBlocks} from './forecast.ts';

function blockedBlock(same: readonly BlockedNode[]): Block {
	const [{verdict, reason, fixes}] = same as [BlockedNode];
	const names = same.map(({name}) => name);
	return item(words.labelled(words.listed(names, 12), `${common.verdicts[verdict]}. ${say(reason)}`), fixBlocks(fixes));
}

/** `soak` is in milliseconds for each wave. */
export function planSummary({waves, seconds}: Plan, soak = 0): string {
	const time = Math.max(1, Math.round(seconds + (soak * waves.length) / 1000)) * 1000;
	return waves.length > 0 ? words.plan(waves.flat().length, waves.length, time) : words.noWave;
}

export function planBlocks(plan: Plan, soak = 0): Blocks {
	const {waves, blocked, accepted, warnings} = plan;
	const rows = waves.map((nodes, index) => [`${index + 1}.`, nodes.join(' ')]);
	const risks = accepted.map(({text, cause}) => item(`${say(text)} [${cause}]`));
	const cautions = warnings.map((warning) => item(say(warning)));
	return [
		planSummary(plan, soak),
		table(words.waveColumns, rows, true),
		section(words.noOrder(blocked.length), [
			...[...groupBy(blocked, ({reason}) => say(reason)).values()].map((same) => blockedBlock(same)),
			blocked.some(({verdict}) => verdict !== 'blocked') && words.howToAccept,
		]),
		section(words.accepted, risks),
		section(words.warnings, cautions),
	];
}
