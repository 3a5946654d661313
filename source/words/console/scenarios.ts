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
	numbered: (number: string, title: string) => `Step ${number}: ${title}`,
	settingUp: (step: string) => `Setting up step ${step}…`,
	steps: 'Go to a step',
	step: 'STEP',
	jumpsAhead: 'Enter sets up what this step needs, and stops before it.',
	jumpsBack: (isLive: boolean) =>
		`Enter undoes the run, then ${isLive ? 'asks before it plays' : 'plays'} it again up to this step.`,
	atFirstStep: 'This is the first step.',
	ownChanges: 'Going back plays the scenario again, and your own changes are still in the cluster.',
	undoFirst: 'Press U to undo them first.',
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
	numbered: (number, title) => `Étape ${number} : ${title}`,
	settingUp: (step) => `Préparation de l’étape ${step}…`,
	steps: 'Aller à une étape',
	step: 'ÉTAPE',
	jumpsAhead: 'Entrée prépare ce qu’il faut à cette étape, et s’arrête juste avant.',
	jumpsBack: (isLive) =>
		`Entrée annule le scénario, puis le rejoue jusqu’à cette étape${isLive ? ', après confirmation' : ''}.`,
	atFirstStep: 'C’est la première étape.',
	ownChanges: 'Revenir en arrière rejoue le scénario, et vos propres modifications sont encore dans le cluster.',
	undoFirst: 'Annulez-les d’abord avec U.',
	following: 'tapez dans un autre terminal',
	always: 'Toujours',
	manifest: 'Manifeste',
	wholeManifest: 'm pour tout voir',
	summary: 'm affiche le bilan',
	columns: ['workload', 'déplacés', 'prêts au plus bas', 'à zéro', 'rétabli en'],
};

export const words = inLanguage(en, fr);
