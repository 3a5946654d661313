// What the commands that change a cluster show before, during and after.
import type {Cluster} from '../cluster/cluster.ts';
import type {Proposal} from '../guard/proposal.ts';
import type {Obstacle, Progress} from '../operations/action.ts';
import {describeAction} from '../operations/describe.ts';
import {commandsFor} from '../operations/surge/commands.ts';
import {othersUncordonedBy} from '../operations/undo.ts';
import {words} from '../words/report/forecast.ts';
import {words as why} from '../words/report/why.ts';
import {say} from '../words/say.ts';
import {item, marked, type Blocks} from './blocks.ts';
import {forecastBlocks, headingBlocks} from './forecast.ts';

/** What no undo takes back, and whose work this one may upset. */
export function warningsOn({action, forecast}: Proposal, {state}: Cluster): string[] {
	// A pod that an applied object brings is in the forecast too.
	const gone = forecast.pods.filter(
		({fate, from}) => fate !== 'stays' && (from !== undefined || action.type !== 'apply'),
	);
	const isRemovingPods = gone.length > 0 || (action.type === 'delete' && !action.isKept);
	const upset = action.type === 'undo' ? othersUncordonedBy(state, action.runs) : [];
	return [
		...upset.map(({run, node}) => words.uncordonsInUse(node, run.id, run.title)),
		...(forecast.risks.some(({cause}) => cause === 'deleted-claims') ? [words.claimsAreLost] : []),
		...(isRemovingPods ? [words.noWayBack] : []),
	];
}

/** The forecast, then what must be known before saying yes. */
export const consequenceBlocks = (proposal: Proposal, cluster: Cluster): Blocks => [
	...forecastBlocks(proposal.forecast),
	...proposal.hazards.map(({text}) => marked('warning', say(text))),
	...warningsOn(proposal, cluster),
];

export const proposalBlocks = (proposal: Proposal, cluster: Cluster): Blocks => [
	...headingBlocks(say(describeAction(proposal.action)), cluster).filter(Boolean),
	...commandsFor(proposal.action, cluster.state, cluster.identity.flags).map((text) => `  $ ${text}`),
	...consequenceBlocks(proposal, cluster),
];

export const obstacleLine = ({pod, reason}: Pick<Obstacle, 'pod' | 'reason'>): string =>
	words.labelled(pod.key, say(reason));

const verbOf = (progress: Exclude<Progress, {text: unknown}>) =>
	progress.type === 'blocked' && ['terminating', 'surge'].includes(progress.cause)
		? why.waits
		: words.progress[progress.type];

export const progressLine = (progress: Progress): string =>
	'text' in progress
		? say(progress.text)
		: `${verbOf(progress).padEnd(7)}  ${'reason' in progress ? obstacleLine(progress) : progress.pod.key}`;

export const obstacleBlock = (title: string, obstacles: readonly Obstacle[]) =>
	item(title, obstacles.map(obstacleLine));
