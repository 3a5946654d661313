import {difference} from 'es-toolkit';
import type {Action, DrainOptions} from '../operations/action.ts';
import {drainOf} from '../audit/audit.ts';
import type {Assessed} from '../audit/findings.ts';
import {memoize, memoizePair} from '../base/memo.ts';
import {baseAfter, rehearse, type Base} from '../forecast/rehearse.ts';
import type {Forecast} from '../forecast/types.ts';
import {forecastWaiting} from '../forecast/waiting.ts';
import {isAcceptedBy} from './accept.ts';
import {steeredFrom, withSteering} from './steering.ts';

export type WaveRules = {
	readonly drain: DrainOptions;
	readonly accept: readonly string[];
	/** Those of `accept` that only --accept-file gives. */
	readonly filed?: readonly string[];
	readonly signal?: AbortSignal;
	/** The nodes that an interrupted roll has cordoned itself. */
	readonly underWay?: readonly string[];
};

export type Wave = {readonly nodes: readonly string[]; readonly forecast: Forecast};
export type Trial = Wave & {readonly after: Base};

/** A point in a roll: the cluster, and the nodes that are still to be drained. */
export type Stage = {
	readonly base: Base;
	readonly toCome: ReadonlySet<string>;
	/** The cluster after the same waves with no taint, as someone who drains them by hand would have it. */
	readonly plain?: Base;
};

export const waveDrainOf = (nodes: readonly string[], drain: DrainOptions) =>
	drainOf(nodes, {...drain, isParallel: true, isShutdown: true});

/** A surge that finds no place gives way to a plain eviction, if the workload's downtime is accepted. */
export const drainUnder = ({drain, accept}: WaveRules): DrainOptions => (drain.surge ? {...drain, accept} : drain);

/** The nodes that were found unsafe alone, without the copies of the cluster that showed it. */
const setbacksOn = memoize((_base: Base) =>
	memoizePair((_accept: WaveRules['accept'], _drain: DrainOptions) => new Map<string, Assessed>()),
);

export async function tryWave(base: Base, nodes: readonly string[], rules: WaveRules): Promise<Trial> {
	const options = {signal: rules.signal, isAccepted: isAcceptedBy(rules.accept), isHasty: nodes.length > 1};
	const trial = {nodes, ...(await forecastWaiting(base, [waveDrainOf(nodes, drainUnder(rules))], options))};
	const {verdict, risks} = trial.forecast;
	if (nodes.length === 1 && verdict !== 'safe') {
		setbacksOn(base)(rules.accept, rules.drain).set(nodes[0]!, {name: nodes[0]!, verdict, risks});
	}

	return trial;
}

/** What stands in the way of a node on its own, if anything does. */
export async function setbackOf(base: Base, node: string, rules: WaveRules): Promise<Assessed | undefined> {
	const known = setbacksOn(base)(rules.accept, rules.drain);
	if (!known.has(node)) {
		await tryWave(base, [node], rules);
	}

	return known.get(node);
}

export const nodesIn = (waves: readonly Wave[]): string[] => waves.flatMap(({nodes}) => nodes);

export const isSafe = ({forecast}: Wave): boolean => forecast.verdict === 'safe';

export async function unsafeAlone(base: Base, nodes: readonly string[], rules: WaveRules): Promise<string[]> {
	const unsafe: string[] = [];
	for (const node of nodes) {
		if (await setbackOf(base, node, rules)) {
			unsafe.push(node);
		}
	}

	return unsafe;
}

/** Tainting every node anew for each trial would cost more than the trials. */
const lastSteered = memoize((stage: Stage) => ({base: stage.base}));

/** The cluster as the roll would have it when this wave starts. */
export async function steeredFor(stage: Stage, nodes: readonly string[]): Promise<Base> {
	const last = lastSteered(stage);
	const tainted = steeredFrom(stage.base.settled.state, nodes, stage.toCome);
	if (tainted.length === 0) {
		return withSteering(stage.base, tainted);
	}

	last.base = await withSteering(last.base, tainted);
	return last.base;
}

/** Where a roll stands once a wave is back. A node that was cordoned before stays so. */
export async function stageAfter(stage: Stage, {nodes, after}: Trial, rules: WaveRules): Promise<Stage> {
	const {base, toCome, plain} = stage;
	const wereOpen = nodes.filter(
		(node) => rules.underWay?.includes(node) || !base.settled.state.get('Node', node)?.isCordoned,
	);
	const bringBack = {type: 'uncordon', nodes: wereOpen} as const;
	const play = async (from: Base, ...actions: Action[]) =>
		baseAfter(await rehearse(from, actions, {signal: rules.signal}));
	const back = await play(after, bringBack);
	const isSame = plain && plain === (await steeredFor(stage, nodes));
	return {
		base: back,
		plain: isSame ? back : plain && (await play(plain, waveDrainOf(nodes, drainUnder(rules)), bringBack)),
		toCome: new Set(difference([...toCome], nodes)),
	};
}
