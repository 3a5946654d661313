const en = {
	checking: 'Checking the cluster…',
	cleaning: 'Cleaning up…',
	paused: 'paused',
	following: 'type in another terminal',
	always: 'Always',
	manifest: 'Manifest',
	wholeManifest: 'm shows it all',
	leftovers: 'Left in the cluster',
	summary: 'm shows the summary',
	passed: 'passed',
	failed: 'failed',
	skipped: 'skipped',
	refused: 'refused',
	interrupted: 'interrupted',
	workload: 'workload',
	moved: 'moved',
	lowest: 'lowest ready',
	recovery: 'recovered in',
	atZero: 'at zero',
	never: 'not recovered',
};

export type Words = typeof en;

const fr: Words = {
	checking: 'Vérification du cluster…',
	cleaning: 'Nettoyage…',
	paused: 'en pause',
	following: 'tapez dans un autre terminal',
	always: 'Toujours',
	manifest: 'Manifeste',
	wholeManifest: 'm pour tout voir',
	leftovers: 'Reste dans le cluster',
	summary: 'm affiche le bilan',
	passed: 'réussi',
	failed: 'échoué',
	skipped: 'ignoré',
	refused: 'refusé',
	interrupted: 'interrompu',
	workload: 'workload',
	moved: 'déplacés',
	lowest: 'prêts au plus bas',
	recovery: 'rétabli en',
	atZero: 'à zéro',
	never: 'non rétabli',
};

/** What the run panel says around a scenario's own narration. */
export const wordsIn = (language: string | undefined): Words => (language === 'fr' ? fr : en);
