import {parseDuration} from '../base/duration.ts';
import {InputError} from '../base/errors.ts';
import {isFields} from '../base/fields.ts';
import type {Cluster} from '../cluster/cluster.ts';
import {isFault} from '../probes/log.ts';
import {proberOf} from '../probes/prober.ts';
import {probeTopic} from '../probes/recorded.ts';
import {parseTarget, type Probing} from '../probes/target.ts';
import type {Recorder} from '../recording/recording.ts';
import {faultText} from '../report/probes.ts';
import type {Scenario} from '../scenario/source-file.ts';
import {words} from '../words/report/probes.ts';
import type {Flags, FlagValues} from './command.ts';
import {log} from './output.ts';

export const probeFlags = {
	probe: {value: 'URL', isMultiple: true, description: words.probe},
	maxDowntime: {value: 'DURATION', description: words.maxDowntime},
} as const satisfies Flags;

/** `hasOthers` if a scenario brings probes of its own. */
export function probingFrom({probe, maxDowntime}: FlagValues<typeof probeFlags>, hasOthers = false): Probing {
	if (maxDowntime !== undefined && probe.length === 0 && !hasOthers) {
		throw new InputError(words.needsProbe, words.addProbe);
	}

	const targets = probe.map((text) => parseTarget(text));
	return {targets, maxDowntime: maxDowntime === undefined ? undefined : parseDuration(maxDowntime)};
}

function declaresProbes({source, includes}: Scenario): boolean {
	const isOwn = isFields(source.value) && Object.keys(source.value.probes ?? {}).length > 0;
	return isOwn || [...includes.values()].some((each) => !(each instanceof InputError) && declaresProbes(each));
}

export const probingFor = (scenarios: readonly Scenario[], flags: FlagValues<typeof probeFlags>): Probing =>
	probingFrom(
		flags,
		scenarios.some((scenario) => declaresProbes(scenario)),
	);

export function recordProbes(cluster: Cluster, recorder: Recorder | undefined): void {
	proberOf(cluster).onMark((mark) => recorder?.aside(probeTopic, mark));
}

/** One backend of two that fails would otherwise write five lines a second. */
const quietSpell = 10_000;

/** Tells in the line log when a probe begins to fail, when it answers again, or that it is not asked. */
export function logProbes(cluster: Cluster): void {
	const told = new Map<number, {at: number; isDown: boolean}>();
	proberOf(cluster).onMark(({id, url, at, state}) => {
		const last = told.get(id);
		if (state === 'unsent') {
			log(words.simulated(url));
		} else if (state === 'up' && last?.isDown) {
			log(words.cameBack(url));
			told.set(id, {...last, isDown: false});
		} else if (isFault(state) && at - (last?.at ?? 0) >= quietSpell) {
			log(words.wentDown(url, faultText(state)));
			told.set(id, {at, isDown: true});
		}
	});
}
