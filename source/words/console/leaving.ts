// What the console says as it opens and as it closes.
import {compte, counted, pasteable} from '../grammar.ts';
import {inLanguage} from '../language.ts';

const en = {
	leftByOne: (title: string, owner: string, changes: number) =>
		`An earlier run (${title}, by ${owner}) left ${counted(changes, 'change')} in this cluster.`,
	leftByMany: (runs: number, changes: number) =>
		`${runs} earlier runs left ${counted(changes, 'change')} in this cluster.`,
	howToUndo: 'U shows what to undo.',
	stopAndQuit: 'Stop and quit?',
	stillRunning: (task: string) => `${task} is still running.`,
	stop: 'stop it',
	stay: 'stay',
	undoFirst: (changes: number) => `Undo ${counted(changes, 'change')} before quitting?`,
	changed: (cluster: string) => `This console changed ${cluster}:`,
	later: () => `If you keep them, "${pasteable('kubedrill undo')}" reverts them later.`,
	undo: 'undo and quit',
	keep: 'keep and quit',
	cleaningUp: 'Cleaning up before leaving. Ctrl-C leaves at once.',
	leftIn: (cluster: string, changes: readonly string[]) => `Left in ${cluster}: ${changes.join(', ')}.`,
	reverts: (run: string) => `"${pasteable(`kubedrill undo --run ${run}`)}" reverts that.`,
};

const fr: typeof en = {
	leftByOne: (title, owner, changes) =>
		`Une exécution antérieure (${title}, de ${owner}) a laissé ${compte(changes, 'modification')} dans ce cluster.`,
	leftByMany: (runs, changes) =>
		`${runs} exécutions antérieures ont laissé ${compte(changes, 'modification')} dans ce cluster.`,
	howToUndo: 'U montre ce qu’il faut annuler.',
	stopAndQuit: 'Arrêter et quitter ?',
	stillRunning: (task) => `Encore en cours : ${task}.`,
	stop: 'arrêter',
	stay: 'rester',
	undoFirst: (changes) => `Annuler ${compte(changes, 'modification')} avant de quitter ?`,
	changed: (cluster) => `Cette console a modifié ${cluster} :`,
	later: () => `Si vous gardez tout, « ${pasteable('kubedrill undo')} » l’annulera plus tard.`,
	undo: 'annuler et quitter',
	keep: 'garder et quitter',
	cleaningUp: 'Nettoyage avant de quitter. Ctrl-C quitte tout de suite.',
	leftIn: (cluster, changes) => `Reste dans ${cluster} : ${changes.join(', ')}.`,
	reverts: (run) => `« ${pasteable(`kubedrill undo --run ${run}`)} » l’annule.`,
};

export const words = inLanguage(en, fr);
