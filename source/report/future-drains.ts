import type {FutureDrains} from '../audit/future-drains.ts';
import {words} from '../words/commands/audit.ts';
import {words as reportWords} from '../words/report/forecast.ts';
import {say} from '../words/say.ts';
import {causeBlocks} from './audit.ts';
import {marked, section, type Block, type Blocks} from './blocks.ts';
import {findingJson} from './forecast-json.ts';

export const warningBlock = (future?: FutureDrains): Block =>
	future?.warning && marked('warning', reportWords.labelled(words.warning, say(future.warning)));

/** A forecast's blocks, with the warning right under its verdict. */
export const futureDrainsBeside = ([verdict, ...rest]: Blocks, future?: FutureDrains): Blocks => [
	verdict,
	warningBlock(future),
	...rest,
];

export const futureDrainsBlock = (future?: FutureDrains): Block =>
	section(words.futureDrains, causeBlocks(future?.findings ?? []));

export const futureDrainsJson = ({verdict, warning, findings, drains}: FutureDrains) => ({
	verdict,
	text: warning,
	findings: findings.map((finding) => findingJson(finding)),
	checked: drains.map(({name}) => name),
});
