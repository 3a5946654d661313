import type {Cluster} from '../cluster/cluster.ts';
import {plan, type Plan, type PlanOptions} from '../plan/plan.ts';
import {RefusalError} from '../base/errors.ts';
import {counted} from '../base/text.ts';
import {newRun, type Run} from '../operations/journal.ts';
import {checkNodes} from '../operations/nodes.ts';
import {entryOf, rollsOn} from './node-progress.ts';
import type {Maintenance} from './progress.ts';

type Claim = {
	/** Resume a roll that another user or machine began, though it cannot be seen whether it has stopped. */
	readonly isTakingOver?: boolean;
};

/** The run that was interrupted on these nodes, now in this process's name, or else a new one. */
function runFor(
	cluster: Cluster,
	nodes: readonly string[],
	{isTakingOver}: Claim,
): Pick<Maintenance, 'run' | 'isResumed'> {
	const {state, identity} = cluster;
	const fresh = newRun(`plan for ${counted(nodes.length, 'node')}`, cluster.now());
	const everywhere =
		identity.mode === 'live'
			? rollsOn(
					state,
					state.nodes().map(({name}) => name),
				)
			: [];
	const rival = everywhere.find(({isRunning, pid}) =>
		isRunning ? pid !== fresh.pid : isRunning === undefined && !isTakingOver,
	);
	if (rival) {
		throw rival.isRunning
			? new RefusalError(
					`Another plan is running on this cluster, as process ${rival.pid}.`,
					'Wait for it, or stop it.',
				)
			: new RefusalError(
					`${rival.owner} began a plan on this cluster (run ${rival.id}), and it may still be running.`,
					'If it has stopped, --take-over resumes it.',
				);
	}

	const [interrupted, other] = rollsOn(state, nodes);
	if (interrupted && other) {
		throw new RefusalError(
			`Two unfinished plans have been on these nodes: runs ${interrupted.id} and ${other.id}.`,
			'Choose the nodes of one of them, or forget one with "kubedrill undo --run ID".',
		);
	}

	const run = interrupted
		? {...fresh, id: interrupted.id, title: interrupted.title, startedAt: interrupted.startedAt}
		: fresh;
	return {run, isResumed: interrupted !== undefined};
}

const stepOf = ({state}: Cluster, node: string, run: Run) => entryOf(state.get('Node', node), run)?.step;
const isUnderWay = (cluster: Cluster, node: string, run: Run) =>
	![undefined, 'done'].includes(stepOf(cluster, node, run));

/** Plans the chosen nodes, or those that an interrupted roll has left. */
export async function prepare(cluster: Cluster, options: PlanOptions & Claim = {}): Promise<Maintenance> {
	await cluster.loaded();
	const {state} = cluster;
	const chosen = options.nodes ?? state.nodes().map(({name}) => name);
	const {run, isResumed} = runFor(cluster, chosen, options);
	checkNodes(state, isResumed ? [] : chosen);
	// A node that went or joined after the roll began was replaced, or is a replacement.
	const isReplaced = (name: string) => {
		const node = state.get('Node', name);
		return isResumed && (!node || (node.createdAt ?? 0) > run.startedAt);
	};

	const done = chosen.filter(
		(node) => stepOf(cluster, node, run) === 'done' || (!stepOf(cluster, node, run) && isReplaced(node)),
	);
	const nodes = chosen.filter((node) => !done.includes(node));
	const underWay = nodes.filter((node) => isUnderWay(cluster, node, run));
	return {plan: await plan(cluster, {...options, nodes, underWay}), run, isResumed, done, isExact: false};
}

/** What is left of a plan that was made earlier, in its own order. */
export function prepareApproved(cluster: Cluster, approved: Plan, claim: Claim = {}): Maintenance {
	const {state, identity} = cluster;
	const nodes = approved.waves.flat();
	const isReplaced = (node: string) => state.get('Node', node)?.uid !== approved.uids[node];
	if (nodes.length > 0 && nodes.every((node) => isReplaced(node))) {
		throw new RefusalError(
			`None of the plan's nodes is in ${identity.name}: it was made for another cluster, or they have all been replaced.`,
			'Check --context, or make a new plan.',
		);
	}

	const {run, isResumed} = runFor(cluster, nodes, claim);
	const done = nodes.filter((node) => isReplaced(node) || stepOf(cluster, node, run) === 'done');
	const waves = approved.waves
		.map((wave) => wave.filter((node) => !done.includes(node)))
		.filter((wave) => wave.length > 0);
	return {plan: {...approved, waves}, run, isResumed, done, isExact: true};
}
