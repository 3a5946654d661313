import {accord, compte, counted, liste, listed, pasteable} from '../grammar.ts';
import {inLanguage} from '../language.ts';

type Names = readonly string[];

const en = {
	description: 'Forecasts a drain, asks, then drains as kubectl does. The node stays cordoned, until "kubedrill undo".',
	dryRun: 'client or server: only forecast',
	chunkSize: "Accepted for kubectl's sake; lists are always paged",
	refuses: (pods: number) => `Drain refuses ${counted(pods, 'pod')}, so nothing was changed:`,
	drained: (nodes: Names, pods: number) => `Drained ${nodes.join(', ')}: ${counted(pods, 'pod')} evicted.`,
	unfinished: (nodes: Names, pods: number) =>
		`The drain of ${nodes.join(', ')} did not finish${pods > 0 ? `: ${counted(pods, 'pod')} still there` : ''}.`,
	uncordoned: (nodes: Names) => `Someone uncordoned ${listed(nodes)} meanwhile, so pods may land there.`,
	replaced: (nodes: Names) => `Deleted or replaced meanwhile, and the cordon with it: ${listed(nodes)}.`,
	cordoned: (some: Names) => (some.length > 0 ? `Still cordoned: ${listed(some)},` : 'Cordoned'),
	untilUndo: (id: string) =>
		`until "${pasteable(`kubedrill undo --run ${id}`)}" or "${pasteable('kubectl uncordon')}".`,
	untilUncordon: () => `as before this drain, until "${pasteable('kubectl uncordon')}".`,
	interrupted: 'Interrupted. What was cordoned stays so.',
	reverts: () => `"${pasteable('kubedrill undo')}" reverts it.`,
};

const fr: typeof en = {
	description:
		'Prévoit un drain, demande confirmation, puis draine comme kubectl. Le nœud reste cordonné jusqu’à « kubedrill undo ».',
	dryRun: 'client ou server : s’en tenir à la prévision',
	chunkSize: 'Accepté par égard pour kubectl ; les listes sont toujours paginées',
	refuses: (pods) => `Le drain refuse ${compte(pods, 'pod')} ; rien n’a donc été modifié :`,
	drained: (nodes, pods) =>
		`Drain de ${liste(nodes, Infinity)} terminé : ${compte(pods, 'pod évincé', 'pods évincés')}.`,
	unfinished: (nodes, pods) =>
		`Le drain de ${liste(nodes, Infinity)} n’a pas abouti${pods > 0 ? ` : il reste ${compte(pods, 'pod')}` : ''}.`,
	uncordoned: (nodes) => `Quelqu’un a décordonné ${liste(nodes)} entre-temps : des pods peuvent y arriver.`,
	replaced: (nodes) => `Suppression ou remplacement entre-temps, cordon compris : ${liste(nodes)}.`,
	cordoned: (some) =>
		some.length > 0
			? `${liste(some)} ${accord(some.length, 'reste cordonné', 'restent cordonnés')}`
			: 'Le cordon reste',
	untilUndo: (id) => `jusqu’à « ${pasteable(`kubedrill undo --run ${id}`)} » ou « ${pasteable('kubectl uncordon')} ».`,
	untilUncordon: () => `comme avant ce drain, jusqu’à « ${pasteable('kubectl uncordon')} ».`,
	interrupted: 'Interrompu. Ce qui a été cordonné le reste.',
	reverts: () => `« ${pasteable('kubedrill undo')} » l’annule.`,
};

export const words = inLanguage(en, fr);
