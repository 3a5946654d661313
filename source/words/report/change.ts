import {inLanguage} from '../language.ts';

const en = {
	because: (pod: string, reason: string) => `${pod}: ${reason}`,
	progress: {blocked: 'blocked', evicted: 'evicted', gone: 'gone', skipped: 'skipped'},
	noWayBack: 'Evictions and deletions cannot be undone, and pods do not move back.',
	claimsAreLost: 'Deleted claims are lost for good: no undo brings their data back.',
	uncordonsInUse: (node: string, id: string, title: string) =>
		`This uncordons ${node}, which run ${id} (${title}) has in hand and may still be working on.`,
};

const fr: typeof en = {
	because: (pod, reason) => `${pod} : ${reason}`,
	progress: {blocked: 'bloqué', evicted: 'évincé', gone: 'parti', skipped: 'ignoré'},
	noWayBack: 'Évictions et suppressions ne s’annulent pas, et les pods ne reviennent pas à leur place.',
	claimsAreLost: 'Les PVC supprimés sont perdus pour de bon : aucune annulation ne rend leurs données.',
	uncordonsInUse: (node, id, title) =>
		`Ceci décordonne ${node}, que l’exécution ${id} (${title}) a pris en charge et sur lequel elle travaille peut-être encore.`,
};

export const words = inLanguage(en, fr);
