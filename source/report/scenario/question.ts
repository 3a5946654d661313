import {uniq} from 'es-toolkit';
import {bystandersHit} from '../../guard/proposal.ts';
import type {Action} from '../../operations/action.ts';
import {describeAction} from '../../operations/describe.ts';
import type {RunQuestion} from '../../scenario/progress.ts';
import {words as drillWords} from '../../words/report/drills.ts';
import {words} from '../../words/report/scenario.ts';
import {say} from '../../words/say.ts';
import {probingLines} from '../probes.ts';
import {forecastLines} from './scores.ts';

const isDeletion = (action: Action) =>
	action.type === 'delete' || (action.type === 'drain' && action.options.disableEviction);

/** What a run, or a step that goes beyond it, creates and changes, the pods it hits, and what cannot be undone. */
export function confirmationOf({proposals, namespace, opening}: RunQuestion) {
	// A pod that is on no node yet loses nothing, and may have its name from the copy alone.
	const fates = proposals.flatMap((each) => bystandersHit(each, {ownNamespace: namespace}));
	const hit = uniq(fates.flatMap(({pod, from}) => (from === undefined ? [] : pod)));
	const unknown = uniq(proposals.flatMap(({forecast}) => forecast.unknown.map((text) => say(text))));
	const changes = uniq(proposals.flatMap(({action}) => (action.type === 'undo' ? [] : say(describeAction(action)))));
	const isDrill = Boolean(opening?.scores?.length);
	const harms = proposals.flatMap(({forecast, hazards}) =>
		isDrill ? forecast.risks.filter((risk) => risk.verdict !== 'unknown' && !hazards.includes(risk)) : [],
	);
	const lines = [
		opening ? opening.needsNamespace !== false && words.creates(namespace) : words.goesFurther,
		opening?.doubt && words.doubt(opening.doubt.step, say(opening.doubt.text)),
		opening && (opening.shouldKeep ? words.stays() : words.isUndone),
		changes.length > 0 && words.will(changes),
		isDrill && proposals.some(({action}) => 'nodes' in action) && drillWords.narrowed,
		isDrill && proposals.some(({action}) => isDeletion(action)) && drillWords.deletes,
		...(hit.length > 0 ? [words.hits(hit), words.noWayBack] : [words.hitsNone]),
		...forecastLines(opening?.scores),
		...uniq(harms.map(({text}) => say(text))),
		...probingLines(opening?.probing),
		unknown.length > 0 && words.notModelled(unknown),
	];
	return {
		title: opening ? words.run(opening.title) : changes.join(', '),
		lines: lines.filter((line) => typeof line === 'string'),
		hazards: uniq(proposals.flatMap(({hazards}) => hazards.map(({text}) => say(text)))),
	};
}
