import {message, type Sayable} from '../base/message.ts';
import type {Cluster} from '../cluster/cluster.ts';
import {problemKey} from '../forecast/causes.ts';
import {baseOf} from '../forecast/rehearse.ts';
import type {Watched} from '../forecast/types.ts';
import {withoutExpired} from '../plan/accept.ts';
import {acceptedIn, downtimesIn} from '../plan/harm.ts';
import type {BlockedNode, Plan} from '../plan/plan.ts';
import {isSafe, stageAfter, steeredFor, tryWave, unsafeAlone, type Stage, type Wave} from '../plan/search.ts';
import {warningsFor} from '../plan/warnings.ts';
import {replacedIn, wavesWithout} from './prepare.ts';
import {stillToUpgrade, type Until} from './upgrade.ts';

/** A saved plan as it stands today: the nodes that have become unsafe are among its blocked ones. */
export type Review = {readonly plan: Plan; readonly changes: readonly Sayable[]};

/** Forecasts a saved plan's waves again, in their order. */
export async function review(
	cluster: Cluster,
	file: Plan,
	{signal, onProgress, until}: Watched & Until = {},
): Promise<Review> {
	const replaced = replacedIn(cluster, file);
	const {plan: saved, expired} = withoutExpired(stillToUpgrade(cluster, file, until));
	const changes: Sayable[] = [...expired, ...(replaced.length > 0 ? [message('nodes-replaced-since', replaced)] : [])];
	const rules = {...saved, signal};
	const waves = wavesWithout(saved, replaced);
	const blocked: BlockedNode[] = [];
	let stage: Stage = {base: await baseOf(cluster, signal), toCome: new Set(waves.flat())};
	let seconds = 0;
	const safe: Wave[] = [];
	for (const [done, nodes] of waves.entries()) {
		onProgress?.({phase: message('reviewing-waves'), done, total: waves.length});
		const base = await steeredFor(stage, nodes);
		const wave = await tryWave(base, nodes, rules);
		const {verdict, risks} = wave.forecast;
		if (isSafe(wave)) {
			stage = await stageAfter(stage, wave, rules);
			seconds += wave.forecast.seconds;
			safe.push({nodes, forecast: wave.forecast});
		} else {
			const alone = nodes.length > 1 ? await unsafeAlone(base, nodes, rules) : [];
			const unsafe = alone.length > 0 ? alone : nodes;
			const texts = risks.map(({text}) => text);
			const reason = message('wave-now-unsafe', verdict, texts);
			blocked.push(...unsafe.map((name) => ({name, verdict, reason, fixes: []})));
			changes.push(message('about-nodes', unsafe, reason));
		}
	}

	const left = wavesWithout(saved, [...replaced, ...blocked.map(({name}) => name)]);
	const warnings = warningsFor(cluster.state, left.flat(), safe);
	const down = safe.flatMap((wave) => downtimesIn(wave, stage.base.settled.state));
	// A file has its sentences in English.
	const told = new Map(acceptedIn(safe).map((risk) => [problemKey(risk), risk.text]));
	const accepted = saved.accepted.map((risk) => ({...risk, text: told.get(problemKey(risk)) ?? risk.text}));
	const now = {waves: left, down, accepted, blocked: [...saved.blocked, ...blocked], warnings, seconds};
	return {plan: {...saved, ...now}, changes};
}
