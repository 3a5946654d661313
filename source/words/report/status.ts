// What `kubedrill status` prints, and the totals that the console shares with it.
import {compte, counted, liste, listed, pasteable} from '../grammar.ts';
import {inLanguage} from '../language.ts';

const en = {
	/** Always in the plural, as scripts look for it. */
	totals: (nodes: number, pods: number) => `${nodes} nodes  ${pods} pods`,
	pending: (count: number) => `${count} pending`,
	toUndo: (count: number) => `${counted(count, 'change')} to undo (see "${pasteable('kubedrill undo --list')}")`,
	nodeColumns: (group: string) => [
		group,
		'NODE',
		'STATUS',
		'ROLES',
		'CPU',
		'MEMORY',
		'PODS',
		'TAINTS',
		'POOL',
		'VERSION',
	],
	workloadColumns: (group: string) => ['WORKLOAD', 'READY', `BY ${group}`, 'BY NODE'],
	pendingColumns: ['PENDING', 'REASON'],
	unscheduled: 'not scheduled yet',
	listed,
};

const fr: typeof en = {
	totals: (nodes, pods) => `${compte(nodes, 'nœud')}  ${compte(pods, 'pod')}`,
	pending: (count) => `${count} en attente`,
	toUndo: (count) => `${compte(count, 'modification')} à annuler (voir « ${pasteable('kubedrill undo --list')} »)`,
	nodeColumns: (group) => [group, 'NŒUD', 'ÉTAT', 'RÔLES', 'CPU', 'MÉMOIRE', 'PODS', 'TAINTS', 'POOL', 'VERSION'],
	workloadColumns: (group) => ['WORKLOAD', 'PRÊTS', `PAR ${group}`, 'PAR NŒUD'],
	pendingColumns: ['EN ATTENTE', 'RAISON'],
	unscheduled: 'pas encore placé',
	listed: liste,
};

export const words = inLanguage(en, fr);
