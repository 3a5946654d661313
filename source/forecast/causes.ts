type Traits = {
	/** It comes with the pod, whatever else is taken out at the same time. */
	readonly isInherent?: boolean;
	/** Another order of placing the pods may end differently. */
	readonly isPlacement?: boolean;
	/** No `--accept` admits it. */
	readonly isNeverAccepted?: boolean;
	/** What it harms, where that is more than one workload's uptime, or less. It ranks an audit's findings. */
	readonly harms?: 'cluster' | 'data' | 'little';
};

const table = {
	'closed-budget': {isInherent: true},
	'overlapping-budgets': {isInherent: true},
	'unready-pods': {isInherent: true},
	'never-terminates': {isInherent: true},
	'do-not-disrupt': {isInherent: true},
	timeout: {},
	rejected: {},
	'control-plane': {isNeverAccepted: true, harms: 'cluster'},
	'api-downtime': {isInherent: true, harms: 'cluster'},
	'version-skew': {isInherent: true, isNeverAccepted: true, harms: 'cluster'},
	webhook: {harms: 'cluster'},
	'cluster-dns': {harms: 'cluster'},
	'api-service': {harms: 'cluster'},
	'deleted-claims': {isInherent: true, harms: 'data'},
	'returns-to-node': {isInherent: true, isPlacement: true, isNeverAccepted: true},
	'no-controller': {isInherent: true},
	daemonset: {isInherent: true, harms: 'little'},
	'local-data': {isInherent: true, harms: 'little'},
	'host-data': {isInherent: true, harms: 'data'},
	'pod-security': {isInherent: true},
	'missing-reference': {isInherent: true},
	'volume-attachment': {},
	'lost-quorum': {harms: 'data'},
	operator: {},
	'job-fails': {isInherent: true},
	'local-traffic': {},
	'pinned-volume': {isPlacement: true},
	'placement-rules': {isPlacement: true},
	'no-room': {isPlacement: true},
	'not-replaced': {},
	'single-replica': {isInherent: true},
	'one-node': {},
	'one-zone': {},
	'all-replicas': {},
	'broken-budget': {harms: 'little'},
	'custom-controller': {isInherent: true},
	unmodelled: {isInherent: true},
	chance: {},
	'incomplete-view': {},
	'unmatched-budget': {},
} satisfies Record<string, Traits>;

export type Cause = keyof typeof table;

export const causes: Readonly<Record<Cause, Traits>> = table;

/** Worst first. */
export const causeNames = Object.keys(table) as readonly Cause[];

/** Whoever passes `--delete-emptydir-data` has given that data up. */
export const isWaivedBy =
	(drain?: {readonly deleteEmptydirData?: boolean}) =>
	({cause}: {readonly cause: Cause}): boolean =>
		cause === 'local-data' && drain?.deleteEmptydirData === true;

/** Names a problem wherever it shows. */
export const problemKey = ({cause, workload}: {readonly cause: Cause; readonly workload: string}): string =>
	`${cause} ${workload}`;
