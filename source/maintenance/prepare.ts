import {unique} from '../base/collections.ts';
import {RefusalError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import type {Cluster} from '../cluster/cluster.ts';
import type {Watched} from '../forecast/types.ts';
import {checkNodes} from '../operations/nodes.ts';
import {isRunning, newRun} from '../operations/run.ts';
import {withoutExpired} from '../plan/accept.ts';
import {plan, type Plan, type PlanOptions} from '../plan/plan.ts';
import {awaitNoRival} from './lock.ts';
import {digestOf, entriesOf, progressIn} from './node-progress.ts';
import type {Maintenance} from './progress.ts';
import {isUpgraded, stillToUpgrade, type Until} from './upgrade.ts';

/** What lets a roll take up an unfinished one. */
type Claim = Watched &
	Until & {
		readonly exec?: string;
		readonly gate?: string;
		/** Resume a roll that another user or machine began. */
		readonly takeOver?: boolean;
		/** Resume a roll that ran another command, or was left long ago. */
		readonly resume?: boolean;
	};

/** Longer than the time between weekly windows, and shorter than that between monthly ones. */
const longestPause = 14 * 24 * 3_600_000;

/** Skipping the nodes that an earlier roll finished is right only if it did the same work. */
function checkResumable(notes: ReturnType<typeof progressIn>, claim: Claim, now: number): void {
	const latest = notes.toSorted((a, b) => a.at - b.at).at(-1);
	if (!latest) {
		return;
	}

	const {run, at} = latest;
	const other = notes.find((note) => note.run.id !== run.id);
	if (other) {
		throw new RefusalError(message('two-unfinished-plans', other.run.id, run.id));
	}

	if (isRunning(run) === undefined && !claim.takeOver) {
		throw new RefusalError(message('plan-of-another', run.id, run.owner));
	}

	const worked = claim.resume ? [] : notes.filter(({entry}) => entry.step !== 'begun');
	const nodes = worked.map(({node}) => node);
	if (worked.some(({entry}) => entry.work !== undefined && entry.work !== digestOf(claim.exec))) {
		throw new RefusalError(message('plan-of-other-work', run.id, nodes));
	}

	const ungated = claim.resume || claim.gate !== undefined ? [] : notes.filter(({entry}) => entry.owesGate);
	if (ungated.length > 0) {
		throw new RefusalError(
			message(
				'plan-owes-gate',
				run.id,
				ungated.map(({node}) => node),
			),
		);
	}

	if (worked.length > 0 && now - at > longestPause) {
		throw new RefusalError(message('plan-left-long-ago', run.id, nodes, now - at));
	}
}

/** The run that was interrupted on these nodes, now in this process's name, or else a new one. */
async function runFor(cluster: Cluster, nodes: readonly string[], claim: Claim) {
	await cluster.loaded();
	const traces = await awaitNoRival(cluster, claim.signal, () => {
		claim.onProgress?.({phase: message('watching-lock'), done: 0, total: 1});
	});
	const chosen = new Set(nodes);
	const notes = progressIn(cluster.state).filter(({node}) => chosen.has(node));
	checkResumable(notes, {...claim, takeOver: claim.takeOver || cluster.identity.mode !== 'live'}, cluster.now());
	// The title is stored, so it is the same in every language.
	const fresh = newRun(`plan for ${nodes.length} node${nodes.length === 1 ? '' : 's'}`, cluster.now());
	const run = {...(notes[0]?.run ?? fresh), owner: fresh.owner, pid: fresh.pid};
	const entries = entriesOf(cluster.state, run);
	const finished = new Set([...entries.values()].flatMap((entry) => entry.finished ?? []));
	const isDone = (node: string) => entries.get(node)?.step === 'done' || finished.has(digestOf(node));
	return {common: {run, isResumed: notes.length > 0, traces}, entries, isDone};
}

/** What a live node reports counts for more than any note. */
const isBehind = ({state, identity}: Cluster, node: string, until: Until['until']) =>
	identity.mode === 'live' && isUpgraded(state, node, until) === false;

/** Plans the chosen nodes, or those that an interrupted roll has left. */
export async function prepare(cluster: Cluster, options: PlanOptions & Claim = {}): Promise<Maintenance> {
	const {state} = cluster;
	const chosen = options.nodes ?? state.nodes().map(({name}) => name);
	const {common, entries, isDone} = await runFor(cluster, chosen, options);
	const {run, isResumed} = common;
	checkNodes(state, isResumed ? [] : chosen);
	// A node that went or joined after the roll began was replaced, or is a replacement.
	const isReplaced = (name: string) => {
		const node = state.get('Node', name);
		return isResumed && !entries.has(name) && (!node || (node.createdAt ?? 0) > run.startedAt);
	};

	const {until} = options;
	const done = chosen.filter((node) => (isDone(node) || isReplaced(node)) && !isBehind(cluster, node, until));
	const nodes = chosen.filter((node) => !done.includes(node) && (entries.has(node) || !isUpgraded(state, node, until)));
	const underWay = nodes.filter((node) => entries.has(node) && !isDone(node));
	const upgrade = until && {until, nodes: unique(chosen), since: run.startedAt};
	return {...common, plan: {...(await plan(cluster, {...options, nodes, underWay})), upgrade}, done, isExact: false};
}

/** The nodes of a saved plan that have been deleted or replaced since. Refuses a plan that is for another cluster. */
export function replacedIn({state, identity}: Cluster, {waves, uids}: Plan): string[] {
	const replaced = waves.flat().filter((node) => state.get('Node', node)?.uid !== uids[node]);
	if (replaced.length > 0 && replaced.length === waves.flat().length) {
		throw new RefusalError(message('plan-for-another-cluster', identity.name));
	}

	return replaced;
}

export const wavesWithout = ({waves}: Plan, nodes: readonly string[]): Plan['waves'] =>
	waves.map((wave) => wave.filter((node) => !nodes.includes(node))).filter((wave) => wave.length > 0);

/** What is left of a plan that was made earlier, in its own order once the nodes that are still out are back. */
export async function prepareApproved(cluster: Cluster, approved: Plan, claim: Claim = {}): Promise<Maintenance> {
	const nodes = approved.waves.flat();
	const replaced = replacedIn(cluster, approved);
	const {common, entries, isDone} = await runFor(cluster, nodes, claim);
	const {plan: current, needed} = withoutExpired(approved);
	// A roll that has begun must get its nodes back, and stops at the first wave that is no longer safe.
	if (needed.length > 0 && !common.isResumed) {
		throw new RefusalError(message('plan-outlives-acceptance', needed));
	}

	const left = stillToUpgrade(cluster, current, claim.until, (node) => entries.has(node));
	const done = nodes.filter(
		(node) => replaced.includes(node) || (isDone(node) && !isBehind(cluster, node, left.upgrade?.until)),
	);
	const isUnderWay = (wave: readonly string[]) => wave.some((node) => entries.has(node) && !isDone(node));
	const waves = wavesWithout(left, done).toSorted((a, b) => Number(isUnderWay(b)) - Number(isUnderWay(a)));
	return {...common, plan: {...left, waves}, done, isExact: true};
}
