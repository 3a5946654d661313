// What `kubedrill status` prints, and the totals that the console shares with it.
import {compte, counted, duration, duree, liste, listed, pasteable} from '../grammar.ts';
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
	plans: {
		running: (owner: string, age: number) => `Plan running, by ${owner} for ${duration(age)}`,
		died: (owner: string, age: number) => `Plan by ${owner} has died, ${duration(age)} ago`,
		silent: (owner: string, age: number) => `Plan by ${owner} has probably died: silent for ${duration(age)}`,
		stopped: (owner: string, age: number) =>
			`Plan by ${owner} stopped unfinished, its last progress ${duration(age)} ago`,
	},
	planDone: (done: number, total?: number) =>
		`${total === undefined ? counted(done, 'node') : `${done} of ${counted(total, 'node')}`} done`,
	planWave: (wave: number, waves: number) => `wave ${wave} of ${waves}`,
	planStages: {gate: 'at the gate', unfinished: 'unfinished'},
	planRun: (run: string, pid: number, time: string) => `Run ${run}, process ${pid}, begun ${time}.`,
	planLeft: (run: string) =>
		`Its own command resumes it. "${pasteable(`kubedrill undo --run ${run}`)}" uncordons and forgets it.`,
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
	plans: {
		running: (owner, age) => `Plan de ${owner} en cours depuis ${duree(age)}`,
		died: (owner, age) => `Le plan de ${owner} est mort il y a ${duree(age)}`,
		silent: (owner, age) => `Le plan de ${owner} est sans doute mort : muet depuis ${duree(age)}`,
		stopped: (owner, age) => `Le plan de ${owner} s’est arrêté avant la fin, dernier progrès il y a ${duree(age)}`,
	},
	planDone: (done, total) =>
		`${compte(done, 'nœud traité', 'nœuds traités')}${total === undefined ? '' : ` sur ${total}`}`,
	planWave: (wave, waves) => `vague ${wave} sur ${waves}`,
	planStages: {gate: 'au contrôle', unfinished: 'inachevé'},
	planRun: (run, pid, time) => `Exécution ${run}, processus ${pid}, commencée le ${time}.`,
	planLeft: (run) =>
		`Sa propre commande le reprend. « ${pasteable(`kubedrill undo --run ${run}`)} » décordonne les nœuds et l’oublie.`,
	listed: liste,
};

export const words = inLanguage(en, fr);
