import {accord, compte, counted, didYouMean, pasteable, vouliezVous} from '../grammar.ts';
import {inLanguage} from '../language.ts';

type Named = {readonly id: string; readonly title: string; readonly owner: string; readonly isMine: boolean};

const en = {
	description:
		'Reverts what your runs that are no longer running left in the cluster, where it is still as they left it.\nEvicted pods do not move back.',
	list: 'Show every run with its owner and age, and change nothing',
	run: "Revert this run, even if it is running or someone else's",
	origin: (owner: string, age: string, isRunning?: boolean) =>
		`by ${owner}, ${age} ago${isRunning ? ', still running' : ''}`,
	unreadable: (name: string) => `${name} has an entry that this version cannot read`,
	onlyNotes: 'only its notes are left',
	noSuchRun: (id: string) => `No run "${id}" has left anything in this cluster.`,
	findRun: (nearest?: string) => didYouMean(nearest) ?? `"${pasteable('kubedrill undo --list')}" shows the runs.`,
	kept: ({id, title, owner, isMine}: Named) =>
		`Run ${id} (${title}) ${isMine ? 'is still running' : `belongs to ${owner}`}; "${pasteable(`kubedrill undo --run ${id}`)}" reverts it.`,
	noRuns: (cluster: string) => `No run has left anything in ${cluster}.`,
	toUndo: (cluster: string) => `To undo on ${cluster}:`,
	left: (text: string) => `Left: ${text}`,
	undid: (runs: number) => `Undid ${counted(runs, 'run')}.`,
	nothing: (cluster: string) => `Nothing to undo in ${cluster}.`,
	unfinished: 'The undo did not finish. The same command takes it up again.',
	nodesUnread: 'Nodes could not be read, so changes to them may remain.',
	otherAccount: 'Use an account that may.',
};

const fr: typeof en = {
	description:
		'Annule ce que vos exécutions terminées ont laissé dans le cluster, là où rien n’a changé depuis.\nLes pods évincés ne reviennent pas à leur place.',
	list: 'Afficher chaque exécution avec son auteur et son âge, sans rien modifier',
	run: 'Annuler cette exécution, même en cours ou lancée par quelqu’un d’autre',
	origin: (owner, age, isRunning) => `par ${owner}, il y a ${age}${isRunning ? ', toujours en cours' : ''}`,
	unreadable: (name) => `${name} porte une entrée que cette version ne sait pas lire`,
	onlyNotes: 'il ne reste que ses notes',
	noSuchRun: (id) => `Aucune exécution « ${id} » n’a laissé de trace dans ce cluster.`,
	findRun: (nearest) => vouliezVous(nearest) ?? `« ${pasteable('kubedrill undo --list')} » affiche les exécutions.`,
	kept: ({id, title, owner, isMine}) =>
		`L’exécution ${id} (${title}) ${isMine ? 'est toujours en cours' : `appartient à ${owner}`} ; « ${pasteable(`kubedrill undo --run ${id}`)} » l’annule.`,
	noRuns: (cluster) => `Aucune exécution n’a laissé de trace dans ${cluster}.`,
	toUndo: (cluster) => `À annuler sur ${cluster} :`,
	left: (text) => `Reste : ${text}`,
	undid: (runs) => `${compte(runs, 'exécution')} ${accord(runs, 'annulée')}.`,
	nothing: (cluster) => `Rien à annuler dans ${cluster}.`,
	unfinished: 'L’annulation n’a pas abouti. La même commande la reprend.',
	nodesUnread: 'Les nœuds n’ont pas pu être lus : des modifications peuvent y subsister.',
	otherAccount: 'Utilisez un compte qui en a le droit.',
};

export const words = inLanguage(en, fr);
