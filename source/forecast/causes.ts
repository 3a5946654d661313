type Description = {
	readonly title: string;
	/** What to do when no proven fix suits. */
	readonly advice: string;
	/** It comes with the pod, whatever else is taken out at the same time. */
	readonly isInherent?: boolean;
	/** No `--accept` admits it. */
	readonly isNeverAccepted?: boolean;
};

const table = {
	'closed-budget': {
		title: 'A budget that can never allow an eviction',
		advice: 'Run more replicas than the budget demands, or demand fewer.',
		isInherent: true,
	},
	'overlapping-budgets': {
		title: 'Overlapping budgets',
		advice: 'The Eviction API refuses a pod that two budgets cover: keep one.',
		isInherent: true,
	},
	'unready-pods': {
		title: 'A budget spent on pods that are not ready',
		advice: 'Mend the pods that are not ready first.',
		isInherent: true,
	},
	'never-terminates': {
		title: 'Pods that never finish terminating',
		advice: 'Only a running kubelet ends a pod, and only once its finalizers are gone.',
		isInherent: true,
	},
	timeout: {title: 'A drain that outlasts its timeout', advice: 'Give a longer --timeout.'},
	rejected: {title: 'Refused by the API server', advice: 'Change what the message names.'},
	'control-plane': {
		title: 'The control plane at risk',
		advice: 'Take one control-plane node at a time, and only while all the others are healthy.',
		isNeverAccepted: true,
	},
	'deleted-claims': {
		title: 'Claims that are deleted',
		advice: 'Set whenScaled: Retain on the StatefulSet to keep the data.',
		isInherent: true,
	},
	'returns-to-node': {
		title: 'Pods that come back to a drained node',
		advice: 'Narrow their tolerations so that a cordon keeps them off, or remove nodeName from their template.',
		isInherent: true,
		isNeverAccepted: true,
	},
	'no-controller': {
		title: 'Pods that nothing recreates',
		advice: 'Put them under a Deployment or a Job. A drain needs --force to delete them.',
		isInherent: true,
	},
	daemonset: {
		title: 'DaemonSet pods',
		advice: 'A drain leaves them with --ignore-daemonsets. A taint spares those that tolerate it.',
		isInherent: true,
	},
	'local-data': {
		title: 'Local data',
		advice: 'Pass --delete-emptydir-data if it is only scratch space.',
		isInherent: true,
	},
	'pinned-volume': {
		title: 'A volume tied to a node or zone',
		advice: 'The pod comes back only where its volume is: plan for it to be down meanwhile.',
	},
	'placement-rules': {
		title: 'Rules that leave a replacement nowhere to go',
		advice: 'Loosen the rule, or add a node that meets it.',
	},
	'no-room': {title: 'Too little spare room', advice: 'Add nodes, or lower the requests.'},
	'not-replaced': {
		title: 'Pods that are not replaced',
		advice: 'A StatefulSet waits for the old pod to go, and a quota can refuse the new one.',
	},
	'single-replica': {title: 'A single replica', advice: 'Run a second one.', isInherent: true},
	'one-node': {title: 'All replicas on one node', advice: 'Spread them, or add a budget.'},
	'one-zone': {title: 'All replicas in one zone', advice: 'Spread them over zones.'},
	'all-replicas': {title: 'All replicas hit together', advice: 'Take out fewer nodes at once, or add a budget.'},
	'broken-budget': {
		title: 'More pods down than a budget allows',
		advice: 'Only evictions ask a budget: run enough replicas elsewhere to meet it anyway.',
	},
	'custom-controller': {
		title: 'Pods of a controller that is not modelled',
		advice: 'Check what their operator does when a pod is evicted.',
		isInherent: true,
	},
	unmodelled: {title: 'Not modelled', advice: 'Check these by hand.', isInherent: true},
	chance: {title: 'Left to chance', advice: 'Add room or a budget, so that order and timing no longer matter.'},
	'incomplete-view': {
		title: 'An incomplete view of the cluster',
		advice: 'Forecast again from complete, current data.',
	},
	'unmatched-budget': {title: 'A budget that matches nothing', advice: 'Correct its selector, or delete it.'},
} satisfies Record<string, Description>;

export type Cause = keyof typeof table;

export const causes: Readonly<Record<Cause, Description>> = table;

/** Worst first. */
export const causeNames = Object.keys(table) as readonly Cause[];

/** Names a problem wherever it shows. */
export const problemKey = ({cause, workload}: {readonly cause: Cause; readonly workload: string}): string =>
	`${cause} ${workload}`;
