import {isMessage, type Sayable} from '../base/message.ts';
import * as api from './coded/api.ts';
import * as files from './coded/files.ts';
import * as fixes from './coded/fixes.ts';
import * as guard from './coded/guard.ts';
import * as live from './coded/live.ts';
import * as maintenance from './coded/maintenance.ts';
import * as operations from './coded/operations.ts';
import * as placement from './coded/placement.ts';
import * as plan from './coded/plan.ts';
import * as risks from './coded/risks.ts';
import * as scenario from './coded/scenario.ts';
import * as scenarioFile from './coded/scenario-file.ts';
import * as simulator from './coded/simulator.ts';
import {spokenLanguage, type Language} from './language.ts';
import * as needs from './coded/needs.ts';
import * as knockOn from './coded/knock-on.ts';
import * as volumes from './coded/volumes.ts';
import * as jobs from './coded/jobs.ts';
import * as operators from './coded/operators.ts';
import * as autoscalers from './coded/autoscalers.ts';
import * as timing from './coded/timing.ts';
import * as drills from './coded/drills.ts';
import * as rollWaits from './coded/roll-waits.ts';
import * as rollGates from './coded/roll-gates.ts';
import * as rollOrder from './coded/roll-order.ts';
import * as surge from './coded/surge.ts';
import * as probes from './coded/probes.ts';
import * as containers from './coded/containers.ts';
import * as improvise from './coded/improvise.ts';
import * as challenges from './coded/challenges.ts';
import * as presenting from './coded/presenting.ts';
import * as follow from './coded/follow.ts';
import * as upgrade from './coded/upgrade.ts';
import * as platforms from './coded/platforms.ts';
import * as resize from './coded/resize.ts';
import * as ticket from './coded/ticket.ts';
import * as acceptance from './coded/acceptance.ts';
import * as bundles from './coded/bundles.ts';
import * as install from './coded/install.ts';

export const areas = [
	api,
	files,
	live,
	simulator,
	placement,
	operations,
	risks,
	fixes,
	plan,
	guard,
	maintenance,
	scenario,
	scenarioFile,
	needs,
	knockOn,
	volumes,
	jobs,
	operators,
	autoscalers,
	timing,
	drills,
	rollWaits,
	rollGates,
	rollOrder,
	surge,
	probes,
	containers,
	improvise,
	challenges,
	presenting,
	follow,
	upgrade,
	platforms,
	resize,
	ticket,
	acceptance,
	bundles,
	install,
] as const;

type AllOf<Areas> = Areas extends readonly [{en: infer Words}, ...infer Rest] ? Words & AllOf<Rest> : unknown;

declare module '../base/message.ts' {
	// eslint-disable-next-line @typescript-eslint/consistent-type-definitions, @typescript-eslint/no-empty-object-type
	interface Sentences extends AllOf<typeof areas> {}
}

/** A sentence, or a sentence and the next thing to try. */
type Said = string | readonly string[];
type Table = Readonly<Record<string, Said | ((...facts: unknown[]) => Said)>>;

function partsOf(text: Sayable, language: Language): readonly string[] {
	if (!isMessage(text)) {
		return [text];
	}

	const inWords = (fact: unknown): unknown =>
		Array.isArray(fact) ? fact.map((item) => inWords(item)) : isMessage(fact) ? say(fact, language) : fact;
	const table = areas.find(({en}) => Object.hasOwn(en, text.code))?.[language] as unknown as Table | undefined;
	const sentence = table?.[text.code] ?? text.code;
	return [typeof sentence === 'function' ? sentence(...text.facts.map((fact) => inWords(fact))) : sentence].flat();
}

export const say = (text: Sayable, language = spokenLanguage()): string => partsOf(text, language)[0] ?? '';

/** The next thing to try after a failure, if there is one. */
export const adviceOf = (
	failure: {readonly text: Sayable; readonly hint?: Sayable},
	language = spokenLanguage(),
): string | undefined =>
	failure.hint === undefined ? partsOf(failure.text, language)[1] : say(failure.hint, language);
