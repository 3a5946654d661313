import {inLanguage} from '../language.ts';

const en = {
	task: 'A scenario',
	picker: 'Scenarios',
	none: 'No scenario was found.',
	name: 'NAME',
	shows: 'SHOWS',
	ask: (what: string) => `${what}?`,
	checking: 'Checking the cluster…',
	cleaning: 'Cleaning up…',
	paused: 'paused',
	following: 'type in another terminal',
	always: 'Always',
	manifest: 'Manifest',
	wholeManifest: 'm shows it all',
	summary: 'm shows the summary',
	columns: ['workload', 'moved', 'lowest ready', 'at zero', 'recovered in'],
};

const fr: typeof en = {
	task: 'Un scénario',
	picker: 'Scénarios',
	none: 'Aucun scénario trouvé.',
	name: 'NOM',
	shows: 'SUJET',
	ask: (what) => `${what} ?`,
	checking: 'Vérification du cluster…',
	cleaning: 'Nettoyage…',
	paused: 'en pause',
	following: 'tapez dans un autre terminal',
	always: 'Toujours',
	manifest: 'Manifeste',
	wholeManifest: 'm pour tout voir',
	summary: 'm affiche le bilan',
	columns: ['workload', 'déplacés', 'prêts au plus bas', 'à zéro', 'rétabli en'],
};

export const words = inLanguage(en, fr);
