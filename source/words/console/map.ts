// The map, its legend and the Pending tray.
import {compte, counted} from '../grammar.ts';
import {inLanguage} from '../language.ts';

const en = {
	podStates: {
		ready: 'ready',
		starting: 'starting',
		unready: 'unready',
		terminating: 'terminating',
		blocked: 'blocked',
		countdown: 'countdown',
		nominated: 'nominated',
		pending: 'pending',
		finished: 'finished',
	},
	nodeStates: {off: 'Stopped', draining: 'DRAINING', cordoned: 'Cordoned', pressure: 'Pressure', tainted: 'Tainted'},
	fates: {moved: 'moved', pending: 'pending', blocked: 'blocked', lost: 'lost', stuck: 'stuck', stays: 'stays'},
	legend: {title: 'Keys', forecast: 'Forecast', requested: 'requested', marked: 'marked'},
	nodes: 'Nodes',
	memory: 'mem',
	arrives: 'arrives',
	ifLost: 'if lost',
	to: (node: string) => `to ${node}`,
	without: (label: string) => `no ${label}`,
	pods: (count: number) => counted(count, 'pod'),
	groups: (count: number) => counted(count, 'group'),
	others: (count: number) => `${count} more`,
	unreadNodes: 'The nodes could not be read. Press 3 for the pods, or 4 for the workloads.',
	noMatch: 'Nothing matches the filter. Esc clears it.',
	noNodes: 'This cluster has no nodes.',
	nominated: (node: string) => `nominated to ${node}, once the pods it preempts have gone`,
	unscheduled: 'waiting for the scheduler',
	morePending: (count: number) => `and ${count} more: w lists them`,
};

const fr: typeof en = {
	podStates: {
		ready: 'prêt',
		starting: 'démarre',
		unready: 'non prêt',
		terminating: 's’arrête',
		blocked: 'bloqué',
		countdown: 'en sursis',
		nominated: 'désigné',
		pending: 'en attente',
		finished: 'terminé',
	},
	nodeStates: {off: 'Arrêté', draining: 'EN DRAIN', cordoned: 'Cordonné', pressure: 'Pression', tainted: 'Taint'},
	fates: {moved: 'déplacé', pending: 'en attente', blocked: 'bloqué', lost: 'perdu', stuck: 'coincé', stays: 'reste'},
	legend: {title: 'Touches', forecast: 'Prévision', requested: 'réservé', marked: 'marqué'},
	nodes: 'Nœuds',
	memory: 'mém',
	arrives: 'arrive',
	ifLost: 'si perdue',
	to: (node) => `vers ${node}`,
	without: (label) => `sans ${label}`,
	pods: (count) => compte(count, 'pod'),
	groups: (count) => compte(count, 'groupe'),
	others: (count) => compte(count, 'autre'),
	unreadNodes: 'Impossible de lire les nœuds. Tapez 3 pour les pods, ou 4 pour les workloads.',
	noMatch: 'Rien ne correspond au filtre. Échap l’efface.',
	noNodes: 'Ce cluster n’a aucun nœud.',
	nominated: (node) => `désigné pour ${node}, une fois partis les pods qu’il préempte`,
	unscheduled: 'attend le scheduler',
	morePending: (count) => `et ${compte(count, 'autre')} : w en donne la liste`,
};

export const words = inLanguage(en, fr);
