// A platform's upgrade and a pool's resize, from the console.
import {compte, counted, duration, duree} from '../grammar.ts';
import {inLanguage} from '../language.ts';

const en = {
	upgrade: (count: number) => `Upgrade ${counted(count, 'node')} as their platform would`,
	rows: {platform: 'Platform', maxSurge: 'Surge', maxUnavailable: 'Unavailable'},
	asRecognised: (names: string) => `Empty: as the nodes show. Or ${names}`,
	platformsOwn: 'A count, or a share such as 25%. Empty: the platform’s own',
	noSuchPlatform: (name: string, names: string) => `There is no platform "${name}". Choose from ${names}.`,
	upgrading: 'Upgrading a copy',
	watch: 'watch it on a twin',
	trySuggested: 'try the suggested settings',
	playing: 'Upgrade',
	howToWatch: 'This is a twin, and its waits are cut short. p pauses, + and - change its speed, and T goes back.',
	done: (time: number) => `The upgrade ended after ${duration(time)}. T goes back.`,
	stopped: (node: string, time: number) => `The upgrade went no further than ${node}, after ${duration(time)}.`,
	whyStopped: 'w on that node explains it, and T goes back.',
};

const fr: typeof en = {
	upgrade: (count) => `Mettre à niveau ${compte(count, 'nœud')} comme le ferait la plateforme`,
	rows: {platform: 'Plateforme', maxSurge: 'En plus', maxUnavailable: 'Indisponibles'},
	asRecognised: (names) => `Vide : d’après les nœuds. Ou ${names}`,
	platformsOwn: 'Un nombre, ou une part comme 25%. Vide : le réglage de la plateforme',
	noSuchPlatform: (name, names) => `La plateforme « ${name} » n’existe pas. Choisissez parmi ${names}.`,
	upgrading: 'Mise à niveau d’une copie',
	watch: 'la regarder sur un jumeau',
	trySuggested: 'essayer les réglages suggérés',
	playing: 'Mise à niveau',
	howToWatch: 'Ceci est un jumeau, aux attentes abrégées. p le fige, + et - changent sa vitesse, T ramène au cluster.',
	done: (time) => `La mise à niveau s’est terminée après ${duree(time)}. T ramène au cluster.`,
	stopped: (node, time) => `La mise à niveau n’est pas allée plus loin que ${node}, après ${duree(time)}.`,
	whyStopped: 'w sur ce nœud l’explique, et T ramène au cluster.',
};

export const words = inLanguage(en, fr);
