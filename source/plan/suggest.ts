// The one command that would place the most of the nodes that a plan leaves out.
import {difference, sumBy, union} from 'es-toolkit';
import {join} from 'shlex';
import {message} from '../base/message.ts';
import {problemKey, type Cause} from '../forecast/causes.ts';
import type {Base} from '../forecast/rehearse.ts';
import type {Risk} from '../forecast/types.ts';
import {kubectlArgumentsOf} from '../operations/describe.ts';
import {desiredOf} from '../state/workloads.ts';
import {isAcceptedBy} from './accept.ts';
import {acceptedIn} from './harm.ts';
import {order, type Order, type Rules} from './order.ts';
import {setbackOf, tryWave} from './search.ts';

const flagNames = ['surge', 'deleteEmptydirData', 'force'] as const;

export type Suggestion = {
	readonly command: string;
	/** How many nodes its plan has, of how many. */
	readonly placed: number;
	readonly total: number;
	/** The drain flags that it adds, and the risks that it accepts beyond those of this plan. */
	readonly flags: ReadonlyArray<(typeof flagNames)[number]>;
	readonly accepted: ReturnType<typeof acceptedIn>;
};

/** The proof is a second plan, and several forecasts of each node that is left: a large cluster should not have to wait. */
const isAffordable = ({present}: Base, {left}: Order) =>
	present.count('Pod') + 3 * sumBy(left, (node) => present.podsOn(node).length) <= 10_000;

const mostPlans = 3;

/** Nor should a full one, whose every forecast is tried in many orders. No further plan is begun after this many pod moves. */
const isSpent = ({work}: Base) => work.pods > 25_000;

const waivers: Partial<Record<Cause, Rules['drain']>> = {
	'local-data': {deleteEmptydirData: true},
	'no-controller': {force: true},
};

/** The mildest step further for a node: a flag that the drain asks for, a surge that helps, or else to accept. */
async function nextStep(base: Base, node: string, risks: readonly Risk[], rules: Rules): Promise<Rules | undefined> {
	const refusal = risks.find(({text, cause}) => text.code === 'drain-would-refuse' && waivers[cause]);
	if (refusal) {
		return {...rules, drain: {...rules.drain, ...waivers[refusal.cause]}};
	}

	const surging = {...rules, drain: {...rules.drain, surge: true}};
	const surged = rules.drain.surge ? undefined : await tryWave(base, [node], surging);
	const remains = ({cause, workload}: Risk) =>
		surged?.forecast.risks.some((risk) => risk.cause === cause && risk.workload === workload) ?? true;
	// A surge that is blocked has only hidden the risks.
	if (surged?.forecast.verdict !== 'blocked' && !risks.every((risk) => remains(risk))) {
		return surging;
	}

	// Accepting a single replica also frees a surge that has no place.
	// A risk that is about no workload, such as a partial view, is not one to wave through for someone.
	const canAccept = (risk: Risk) =>
		isAcceptedBy([risk.workload])(risk) ||
		(rules.drain.surge && desiredOf(base.present, risk.workload) === 1 && !rules.accept.includes(risk.workload));
	const workloads = risks
		.filter((risk) => canAccept(risk) && base.present.podsOf(risk.workload).length > 0)
		.map(({workload}) => workload);
	return workloads.length > 0 ? {...rules, accept: union(rules.accept, workloads)} : undefined;
}

const mostSteps = 6;

/** The rules under which a node could go, if there are any. */
async function rulesFor(base: Base, node: string, given: Rules): Promise<Rules | undefined> {
	let rules: Rules | undefined = given;
	for (let step = 0; rules && step < mostSteps; step++) {
		const setback = await setbackOf(base, node, rules);
		if (!setback) {
			return rules;
		}

		rules = await nextStep(base, node, setback.risks, rules);
	}

	return undefined;
}

type Candidate = {readonly rules: Rules; readonly order: Order};

/** Drops each `--accept` that the waves turned out not to need, if the plan is as good without. */
async function pared(base: Base, nodes: readonly string[], best: Candidate, given: Rules): Promise<Candidate> {
	const used = new Set(acceptedIn(best.order.waves).map(({workload}) => workload));
	const accept = best.rules.accept.filter((word) => used.has(word) || given.accept.includes(word));
	const rules = {...best.rules, accept};
	const lean = accept.length < best.rules.accept.length && !isSpent(base) ? await order(base, nodes, rules) : undefined;
	return lean && lean.left.length <= best.order.left.length ? {rules, order: lean} : best;
}

/** Room that a node lacks may come free once others have gone, so each such risk is tried without. */
async function withoutPassing(base: Base, nodes: readonly string[], start: Candidate, given: Rules) {
	let best = await pared(base, nodes, start, given);
	const passing = acceptedIn(best.order.waves).filter(({cause}) => cause === 'no-room');
	for (const {workload} of passing.filter(({workload}) => !given.accept.includes(workload)).slice(0, mostPlans)) {
		const rules = {...best.rules, accept: difference(best.rules.accept, [workload])};
		const lean = isSpent(base) ? undefined : await order(base, nodes, rules);
		best = lean && lean.left.length <= best.order.left.length ? {rules, order: lean} : best;
	}

	return best;
}

/** Nothing, unless planning with its flags really places more nodes. */
export async function suggest(
	base: Base,
	made: Order,
	given: Rules,
	command: readonly string[],
): Promise<Suggestion | undefined> {
	const {nodes} = made;
	let best: Candidate = {rules: {...given, onProgress: undefined}, order: made};
	for (let round = 0; round < mostPlans && best.order.left.length > 0 && isAffordable(base, made); round++) {
		given.onProgress?.({phase: message('finding-command'), done: round, total: mostPlans});
		let {rules} = best;
		for (const node of best.order.left) {
			if (isSpent(base)) {
				break;
			}

			rules = (await rulesFor(best.order.after, node, rules)) ?? (await rulesFor(base, node, rules)) ?? rules;
		}

		const next = rules === best.rules ? best.order : await order(base, nodes, rules);
		if (next.left.length >= best.order.left.length) {
			break;
		}

		best = {rules, order: next};
	}

	if (best.order === made) {
		return undefined;
	}

	const {rules, order: proven} = await withoutPassing(base, nodes, best, given);
	const {drain, accept} = rules;
	const known = new Set(acceptedIn(made.waves).map((risk) => problemKey(risk)));
	const flags = [
		...(drain.surge ? ['--surge'] : []),
		...kubectlArgumentsOf({type: 'drain', nodes: [], options: drain}).slice(1),
	];
	return {
		command: join([
			...command,
			...flags,
			...difference(accept, given.filed ?? []).flatMap((word) => ['--accept', word]),
		]),
		placed: nodes.length - proven.left.length,
		total: nodes.length,
		flags: flagNames.filter((flag) => drain[flag] && !given.drain[flag]),
		accepted: acceptedIn(proven.waves).filter((risk) => !known.has(problemKey(risk))),
	};
}
