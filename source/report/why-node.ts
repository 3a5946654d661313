// Why a node is not empty yet, and the waits of a drain.
import {isNodeReady} from '../api/nodes.ts';
import type {Node} from '../api/records.ts';
import type {Cordon} from '../audit/stuck/cordon.ts';
import type {Holdup} from '../audit/stuck/index.ts';
import {advice, type Step} from '../audit/stuck/steps.ts';
import type {Wait} from '../audit/stuck/waits.ts';
import {groupBy} from '../base/collections.ts';
import {isMessage, message, messageKey, type Sayable} from '../base/message.ts';
import {plainLine} from '../base/text.ts';
import type {Obstacle} from '../operations/action.ts';
import type {Language} from '../words/language.ts';
import {words as forecastWords} from '../words/report/forecast.ts';
import {words} from '../words/report/why.ts';
import {adviceOf, say} from '../words/say.ts';
import {command, item, type Block, type Blocks} from './blocks.ts';
import {fixJson} from './forecast-json.ts';
import {caveatsOf} from './forecast.ts';

export type NodeAnswer = {
	readonly node: Node;
	readonly cordon: Cordon | undefined;
	readonly remaining: readonly Holdup[];
};

/** Failing a particular step, the usual one for its cause. */
function stepsOf({fixes, cause}: Holdup, language?: Language): readonly Step[] {
	const isRisk = cause !== 'grace-period' && cause !== 'do-not-disrupt' && cause !== 'none';
	const usual = isRisk && fixes.length === 0 && adviceOf({text: message(`cause-${cause}`)}, language);
	return usual ? [advice(usual)] : fixes;
}

const timeOf = (time: number | undefined) => (time === undefined ? undefined : new Date(time).toISOString());

export const holdupJson = (holdup: Holdup) => ({
	pod: holdup.pod.key,
	cause: holdup.cause,
	reason: holdup.reason,
	fixes: stepsOf(holdup, 'en').map((step) => ({...fixJson(step), proven: step.proven})),
	until: timeOf(holdup.until),
});

export const nodeJson = ({node, cordon, remaining}: NodeAnswer) => ({
	name: node.name,
	ready: isNodeReady(node),
	cordoned: node.isCordoned,
	cordonedBy: cordon?.by,
	cordonedAt: timeOf(cordon?.at),
	remaining: remaining.map((holdup) => holdupJson(holdup)),
});

type Chain = Pick<Holdup, 'until'> & {readonly reason: Sayable; readonly cause?: string};

function chainOf({reason, until, cause}: Chain, now: number): string {
	const left = until !== undefined && until > now ? Math.ceil((until - now) / 1000) * 1000 : undefined;
	return plainLine(left ? `${say(reason)} ${words.endsIn(left, cause === 'grace-period')}` : say(reason));
}

const stepBlock = (step: Step, index: number): Block =>
	item(plainLine(forecastWords.labelled(words.step(index === 0, step.proven), say(step.title))), [
		...step.commands.map((text) => command(text)),
		...caveatsOf(step),
	]);

/** Pods that are held in the very same way share an entry. */
export function holdupBlocks(holdups: readonly Holdup[], now: number): Blocks {
	const shown = new Set<string>();
	return [...groupBy(holdups, ({reason}) => messageKey(reason)).values()].map((alike) => {
		const first = alike[0]!;
		const isPassing = first.until !== undefined || first.cause === 'none';
		const steps = stepsOf(first);
		const key = JSON.stringify(steps.map(({title, commands}) => [title, commands]));
		const next = shown.has(key) ? [words.sameSteps] : steps.map((step, index) => stepBlock(step, index));
		shown.add(key);
		return item(
			`${words.nodes(alike.map(({pod}) => pod.key))} [${first.cause}]`,
			[chainOf(first, now), ...next],
			isPassing ? 'warning' : 'bad',
		);
	});
}

/** The first line is the answer in short. What is stuck comes before what is only waiting. */
export function nodeBlocks({node, cordon, remaining}: NodeAnswer, now: number): readonly [string, ...Blocks] {
	const rankOf = ({cause, until}: Holdup) => (cause === 'none' ? 2 : Number(until !== undefined));
	const {by, at} = cordon ?? {};
	const since = at === undefined ? undefined : words.since(at, Math.max(0, Math.round((now - at) / 1000) * 1000));
	return [
		words.podsLeft(node.name, remaining.length),
		plainLine(cordon ? words.cordoned(node.isCordoned, by && say(by), since) : words.notCordoned),
		!isNodeReady(node) && say(message('already-failing', message('node-is-down', node.name))),
		...holdupBlocks(
			remaining.toSorted((a, b) => rankOf(a) - rankOf(b)),
			now,
		),
	];
}

/** `12s so far, 48s left of the 1m timeout`. */
export function waitTime({since, timeout}: Pick<Wait, 'since' | 'timeout'>, now: number): string {
	const elapsed = Math.round((now - since) / 1000) * 1000;
	return words.waited(elapsed, timeout, Math.max(0, (timeout ?? 0) - elapsed));
}

export const waitReason = (wait: Chain, now: number): string => chainOf(wait, now);

/** A line for each wait that is news. */
export const waitLines = (waits: readonly Wait[], now: number): string[] =>
	[
		...groupBy(
			waits.filter(({isNews}) => isNews),
			({reason}) => messageKey(reason),
		).values(),
	].map((alike) => {
		const subject = `${words.nodes(alike.map(({pod}) => pod.key))} (${waitTime(alike[0]!, now)})`;
		return `${words.waits.padEnd(7)}  ${forecastWords.labelled(subject, chainOf(alike[0]!, now))}`;
	});

/** What the server said, without the causes that a holdup tells better. */
const bare = (reason: Sayable) =>
	isMessage(reason) && reason.code === 'with-causes' ? (reason.facts[0] as Sayable) : reason;

/** The obstacles that a drain ended with: in short where `holdups` follow, and each with its whole chain for JSON. */
export function withHoldups(obstacles: readonly Obstacle[], holdups: readonly Holdup[]) {
	const pairs = obstacles.map((each) => [each, holdups.find(({pod}) => pod.uid === each.pod.uid)] as const);
	return {
		brief: pairs.map(([each, holdup]) => (holdup ? {...each, reason: bare(each.reason)} : each)),
		whole: pairs.map(([each, holdup]) =>
			holdup && each.cause !== 'failed'
				? {...each, reason: message('chain', [bare(each.reason), holdup.reason])}
				: each,
		),
	};
}
