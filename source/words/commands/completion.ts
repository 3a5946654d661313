import {inLanguage} from '../language.ts';

const en = {
	completion: 'Print the script that makes a shell complete commands, flags, and node, context and scenario names.',
	unknownShell: (shell: string) => `There is no completion for "${shell}".`,
};

const fr: typeof en = {
	completion:
		'Afficher le script qui fait compléter au shell les commandes, les options et les noms de nœuds, de contextes et de scénarios.',
	unknownShell: (shell) => `Il n’y a pas de complétion pour « ${shell} ».`,
};

export const words = inLanguage(en, fr);
