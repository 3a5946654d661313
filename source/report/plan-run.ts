import prettyMilliseconds from 'pretty-ms';
import type {Cluster} from '../cluster/cluster.ts';
import {placesOf, tallyOf} from './audit.ts';
import type {Finding} from '../audit/findings.ts';
import {section} from './forecast.ts';
import {planLines} from './plan.ts';
import {movablePodsOn} from '../plan/shortlist.ts';
import {unique} from '../base/collections.ts';
import {counted, listed} from '../base/text.ts';
import type {Maintenance, RollEvent, RollOptions, RollSummary, NodeStep} from '../maintenance/progress.ts';
import {withCanary} from '../maintenance/runner.ts';

/** All that a confirmation shows. */
export function proposalLines({state, identity}: Cluster, maintenance: Maintenance, options: RollOptions): string[] {
	const {plan, run, done, isResumed} = maintenance;
	const pods = plan.waves.flat().flatMap((node) => movablePodsOn(state, node));
	const workloads = unique(pods.map((pod) => pod.workload));
	const commands = [options.exec, options.verify].filter((command) => command !== undefined);
	const verb = identity.mode === 'live' ? 'Runs for each node' : 'Not run, as the cluster is simulated';
	return [
		...(isResumed ? [`Resuming run ${run.id}, begun ${new Date(run.startedAt).toISOString()}.`] : []),
		...(done.length > 0 ? [`Already done or replaced: ${listed(done, 12)}.`] : []),
		...planLines({...plan, waves: withCanary(state, maintenance)}, options.soak),
		'',
		...commands.map((command) => `${verb}: ${command}`),
		`It evicts ${counted(pods.length, 'pod')}${pods.length > 0 ? `, of ${listed(workloads, 8)}` : ''}.`,
		'Evictions cannot be undone, and pods do not move back.',
	];
}

const quietStages = new Set<NodeStep>(['waiting', 'failed']);

/** An event as a line of a log, if it is worth one. */
export function eventLine(event: RollEvent): string | undefined {
	if (event.type === 'wave') {
		return `Wave ${event.number} of ${event.total}: ${listed(event.nodes, 12)}`;
	}

	if (event.type === 'stage') {
		return quietStages.has(event.stage) ? undefined : `${event.node}  ${event.stage}`;
	}

	return event.node === undefined ? event.text : `${event.node}  ${event.text}`;
}

const keyOf = ({cause, workload, budgets}: Finding) => `${cause} ${workload || budgets.join(',')}`;

/** What the audit finds after the roll and did not before. */
export function newFindingsOf({before, after}: RollSummary): Finding[] {
	const known = new Set(before.findings.map((finding) => keyOf(finding)));
	return after.findings.filter((finding) => !known.has(keyOf(finding)));
}

const endings: Record<RollSummary['result'], string> = {
	completed: 'Finished',
	stopped: 'Stopped',
	deadline: 'Stopped at the deadline',
};

export function summaryLines(summary: RollSummary): string[] {
	const {result, nodes, waves, seconds, before, after} = summary;
	const done = nodes.filter(({stage}) => stage === 'done');
	const waiting = nodes.filter(({stage}) => stage === 'waiting').map(({name}) => name);
	const troubled = nodes.filter(({stage}) => stage !== 'done' && stage !== 'waiting');
	const pace = `${counted(waves.length, 'wave')} in ${prettyMilliseconds(seconds * 1000)}`;
	return [
		`${endings[result]}: ${done.length} of ${counted(nodes.length, 'node')} done, ${pace}.`,
		...troubled.map(
			({name, stage, reason = '', isCordoned}) => `  ${name} ${stage}${isCordoned ? ', left cordoned' : ''}: ${reason}`,
		),
		...(waiting.length > 0 ? [`  Not begun: ${listed(waiting, 12)}`] : []),
		...section('Audit', [
			`  Nodes before: ${tallyOf(before.nodes)}. After: ${tallyOf(after.nodes)}.`,
			`  Zones before: ${tallyOf(before.zones)}. After: ${tallyOf(after.zones)}.`,
			...newFindingsOf(summary)
				.slice(0, 20)
				.map((finding) => `  New${placesOf(finding) && `, when ${placesOf(finding)}`}: ${finding.text}`),
		]),
	];
}
