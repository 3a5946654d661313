import {inLanguage} from '../language.ts';

const en = {
	title: 'Commands',
	run: 'run',
	choose: 'choose',
	unknown: (text: string) => `No command matches "${text}".`,
	notHere: 'That does not apply here, or to what is under the cursor.',
	notSuspended: (title: string) => `Not suspended: "${title}" would stop half-way on a live cluster. x cancels it.`,
};

const fr: typeof en = {
	title: 'Commandes',
	run: 'lancer',
	choose: 'choisir',
	unknown: (text) => `Aucune commande ne correspond à « ${text} ».`,
	notHere: 'Cela ne s’applique pas ici, ou pas à ce qui est sous le curseur.',
	notSuspended: (title) =>
		`Pas de suspension : « ${title} » resterait à mi-chemin sur un cluster réel. x l’interrompt.`,
};

export const words = inLanguage(en, fr);
