import {chunk} from 'es-toolkit';
import {isFinished} from '../../api/pods.ts';
import type {Budget, Node, Pod} from '../../api/records.ts';
import {compareText} from '../../base/text.ts';
import {words} from '../../words/console/map.ts';
import {words as tables} from '../../words/console/tables.ts';
import type {Scene} from '../shell/scene.ts';
import {beside, joined, labelled, line, lineWidth, shortened, truncated, type Line, type Size} from '../text/line.ts';
import {bad, bold, faint, good, inColourOf} from '../text/theme.ts';
import {glyphRun} from './pods.ts';

const margin = 10;
const narrowest = 34;
const roomy = 60;
/** Past this many, the map gives only those of the node under the cursor. */
const mostListed = 40;

export const ruleOf = ({spec: {minAvailable, maxUnavailable}}: Budget): string =>
	minAvailable === undefined ? `maxUnavailable ${maxUnavailable ?? '-'}` : `minAvailable ${minAvailable}`;

const allowanceOf = ({status}: Budget) => status.disruptionsAllowed ?? 0;

/** `web-pdb ●●◐ allows 0`, then its rule if there is room. */
function chip(budget: Budget, scene: Scene, width: number): Line {
	const pods = scene.state.podsMatching(budget.namespace, budget.spec.selector).filter((pod) => !isFinished(pod));
	const allowance = bold((allowanceOf(budget) > 0 ? good : bad)(`${tables.allows} ${allowanceOf(budget)}`));
	const members = pods.length > 0 ? truncated(glyphRun(pods, scene), 14) : faint(tables.noPod);
	const name = shortened(budget.name, width - lineWidth(members) - lineWidth(allowance) - 2);
	const brief = joined([pods[0] ? inColourOf(pods[0].workload, name) : name, members, allowance], ' ');
	const whole = joined([brief, faint(ruleOf(budget))]);
	return lineWidth(whole) <= width ? whole : brief;
}

/** A running scenario's, or else all; under a filter, only those of the pods that it leaves on the map. */
function budgetsIn({state, filter, spotlight}: Scene): readonly Budget[] {
	const namespace = spotlight ?? filter.namespace;
	const all =
		namespace === undefined ? state.all('PodDisruptionBudget') : state.inNamespace('PodDisruptionBudget', namespace);
	if (filter.isEmpty || all.length > mostListed) {
		return all;
	}

	const hosts = new Set(filter.nodes(state).map(({name}) => name));
	const isShown = (pod: Pod) => hosts.has(pod.node ?? '') && filter.podsOn(state, pod.node ?? '').includes(pod);
	return all.filter((budget) => state.podsMatching(budget.namespace, budget.spec.selector).some((pod) => isShown(pod)));
}

const mostAcross = (width: number) => Math.max(1, Math.floor((width - margin + 2) / (narrowest + 2)));

/** So that the map holds still, it is the same wherever the cursor is, and a scenario has its row from the start. */
export function budgetRowCount(scene: Scene, {width, height}: Size): number {
	const length = Math.max(budgetsIn(scene).length, Number(scene.spotlight !== undefined));
	const most = height < 6 ? 0 : Math.max(1, Math.floor(height / (length > mostListed ? 18 : 8)));
	return Math.min(most, Math.ceil(length / Math.min(mostAcross(width), Math.max(1, Math.floor(width / roomy)))));
}

/** Each budget with its pods and what it allows now. If not all fit, the node's own come first, and the closed ones. */
export function budgetRows(scene: Scene, node: Node | undefined, {width, height}: Size): Line[] {
	const all = budgetsIn(scene);
	if (height === 0 || all.length === 0) {
		return [];
	}

	const {state} = scene;
	const places = mostAcross(width) * height;
	const guests = all.length > places && node ? scene.filter.podsOn(state, node.name) : [];
	const near = new Set(guests.flatMap((pod) => state.budgetsCovering(pod)));
	const rankOf = (budget: Budget) => (near.has(budget) ? 0 : 2) + Number(allowanceOf(budget) > 0);
	const ranked = (all.length > mostListed ? [...near] : all).toSorted(
		(a, b) => (all.length > places ? rankOf(a) - rankOf(b) : 0) || compareText(a.key, b.key),
	);
	const hasRest = all.length > Math.min(places, ranked.length);
	const room = width - margin - (hasRest ? lineWidth(line(words.others(all.length))) + 2 : 0);
	const across = Math.max(1, Math.min(Math.ceil(ranked.length / height), Math.floor((room + 2) / (narrowest - 4))));
	const shown = ranked.slice(0, Math.min(places, across * height));
	const columnWidth = Math.floor((room + 2) / across) - 2;
	const chips = shown.map((budget) => chip(budget, scene, columnWidth));
	const rows = beside(
		chunk(chips, height),
		Math.min(columnWidth, Math.max(0, ...chips.map((one) => lineWidth(one)))),
		2,
	);
	const rest = hasRest && faint(words.others(all.length - shown.length));
	return labelled(bold(' Budgets'), margin, [...rows.slice(0, -1), joined([rows.at(-1), rest])]);
}
