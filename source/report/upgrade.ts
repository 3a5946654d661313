import {gapsOf} from '../api/node-build.ts';
import {tally as countBy} from '../base/collections.ts';
import {message} from '../base/message.ts';
import {describeBuild, type Tally} from '../maintenance/upgrade.ts';
import type {Plan} from '../plan/plan.ts';
import {words} from '../words/report/plan-run.ts';
import {say} from '../words/say.ts';
import type {Blocks} from './blocks.ts';
import {planBlocks} from './plan.ts';

export const upgradedText = ({upgraded, total}: Pick<Tally, 'upgraded' | 'total'>) =>
	say(message('nodes-upgraded', upgraded, total));

/** `9 of 14 upgraded to kubelet v1.34.3. Still on v1.33.7: 5 nodes.` */
export function upgradeLine(tally: Tally): string {
	const {until, behind} = tally;
	const builds = countBy(behind, (node) =>
		gapsOf(node, until)
			.map(({actual}) => actual || '?')
			.join(' / '),
	);
	return words.upgrade(upgradedText(tally), say(describeBuild(until)), [...builds]);
}

export const hasNothingLeft = ({upgrade, waves, blocked}: Plan): boolean =>
	upgrade !== undefined && waves.length + blocked.length === 0;

/** A plan, under how far its upgrade has come if it is one. */
export const upgradeBlocks = (plan: Plan, tally: Tally | undefined, soak?: number): Blocks => [
	tally && upgradeLine(tally),
	...(hasNothingLeft(plan) ? [words.nothingLeft] : planBlocks(plan, soak)),
];

export const upgradeJson = (tally: Tally | undefined) =>
	tally && {
		...tally,
		behind: tally.behind.map(({name}) => name),
		text: message('nodes-upgraded', tally.upgraded, tally.total),
	};
