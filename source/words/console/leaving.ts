// What the console says as it opens and as it closes.
import {compte, counted, pasteable} from '../grammar.ts';
import {inLanguage} from '../language.ts';

const en = {
	leftByOne: (title: string, owner: string, changes: number) =>
		`An earlier run (${title}, by ${owner}) left ${counted(changes, 'change')} in this cluster.`,
	leftByMany: (runs: number, changes: number) =>
		`${runs} earlier runs left ${counted(changes, 'change')} in this cluster.`,
	howToUndo: 'U shows what to undo.',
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
	cleaningUp: 'Nettoyage avant de quitter. Ctrl-C quitte tout de suite.',
	leftIn: (cluster, changes) => `Reste dans ${cluster} : ${changes.join(', ')}.`,
	reverts: (run) => `« ${pasteable(`kubedrill undo --run ${run}`)} » l’annule.`,
};

export const words = inLanguage(en, fr);
