import {compte, counted, duration, duree} from '../grammar.ts';
import {inLanguage} from '../language.ts';

const en = {
	atZero: 'At zero ready pods',
	down: (wave: number, workload: string, seconds: number | undefined) =>
		`Wave ${wave}: ${workload} is down ${seconds === undefined ? 'until its node is back, at least' : `for about ${duration(Math.max(1, seconds) * 1000)}`}`,
	staysDown: (wave: number, workload: string) => `Wave ${wave}: ${workload} goes down, and does not come back`,
	places: (placed: number, total: number) => `To place ${placed} of ${counted(total, 'node')}, at this cost`,
	costs: {
		surge: '--surge runs one more replica of a Deployment while its pod moves.',
		deleteEmptydirData: '--delete-emptydir-data loses what evicted pods keep in an emptyDir.',
		force: '--force deletes pods that nothing recreates.',
	},
	steers: (taint: string) =>
		`Nodes still to come get the taint ${taint}, so that pods move to finished ones. It is removed however the roll ends.`,
	lopsided: 'Left lopsided',
	evensOut:
		'On a copy, each eviction gave its workload back a zone or a node. Run one at a time, and let the new pod become ready.',
	noEviction: 'No safe eviction was found to help.',
	more: (count: number) => `${count} more are in the JSON.`,
};

const fr: typeof en = {
	atZero: 'Sans aucun pod prêt',
	down: (wave, workload, seconds) =>
		`Vague ${wave} : ${workload} est indisponible ${seconds === undefined ? 'jusqu’au retour de son nœud, au moins' : `pendant environ ${duree(Math.max(1, seconds) * 1000)}`}`,
	staysDown: (wave, workload) => `Vague ${wave} : ${workload} s’arrête, et ne revient pas`,
	places: (placed, total) => `Pour placer ${compte(placed, 'nœud')} sur ${total}, à ce prix`,
	costs: {
		surge: '--surge ajoute un réplica à un Deployment le temps de déplacer son pod.',
		deleteEmptydirData: '--delete-emptydir-data perd ce que les pods évincés gardent dans un emptyDir.',
		force: '--force supprime des pods que rien ne recrée.',
	},
	steers: (taint) =>
		`Les nœuds restants reçoivent le taint ${taint}, pour que les pods aillent sur les nœuds déjà traités. Il est retiré quelle que soit l’issue.`,
	lopsided: 'Déséquilibres laissés',
	evensOut:
		'Sur une copie, chaque éviction a rendu une zone ou un nœud à son workload. Lancez-les une à une, en attendant que le nouveau pod soit prêt.',
	noEviction: 'Aucune éviction sans risque n’y remédie.',
	more: (count) => `Le JSON en donne ${count} de plus.`,
};

export const words = inLanguage(en, fr);
