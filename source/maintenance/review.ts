import {message, type Sayable} from '../base/message.ts';
import type {Cluster} from '../cluster/cluster.ts';
import {baseOf} from '../forecast/rehearse.ts';
import type {Watched} from '../forecast/types.ts';
import type {BlockedNode, Plan} from '../plan/plan.ts';
import {bringBack, isSafe, tryWave, unsafeAlone, type Wave} from '../plan/search.ts';
import {warningsFor} from '../plan/warnings.ts';
import {replacedIn, wavesWithout} from './prepare.ts';

/** A saved plan as it stands today: the nodes that have become unsafe are among its blocked ones. */
export type Review = {readonly plan: Plan; readonly changes: readonly Sayable[]};

/** Forecasts a saved plan's waves again, in their order. */
export async function review(cluster: Cluster, saved: Plan, {signal, onProgress}: Watched = {}): Promise<Review> {
	const replaced = replacedIn(cluster, saved);
	const changes: Sayable[] = replaced.length > 0 ? [message('nodes-replaced-since', replaced)] : [];
	const rules = {...saved, maxParallel: Infinity, signal};
	const waves = wavesWithout(saved, replaced);
	const blocked: BlockedNode[] = [];
	let base = await baseOf(cluster, signal);
	let seconds = 0;
	const safe: Wave[] = [];
	for (const [done, nodes] of waves.entries()) {
		onProgress?.({phase: message('reviewing-waves'), done, total: waves.length});
		const wave = await tryWave(base, nodes, rules);
		const {verdict, risks} = wave.forecast;
		if (isSafe(wave)) {
			const wereOpen = nodes.filter((node) => !cluster.state.get('Node', node)?.isCordoned);
			base = await bringBack(wave, wereOpen, rules);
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
	return {plan: {...saved, waves: left, blocked: [...saved.blocked, ...blocked], warnings, seconds}, changes};
}
