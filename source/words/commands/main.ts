// How the program ends, whatever the command.
import {pasteable} from '../grammar.ts';
import {inLanguage} from '../language.ts';

const en = {
	failure: (text: string) => `kubedrill: ${text}`,
	unknownCommand: (name: string) => `Unknown command "${name}".`,
	unexpected: (text: string) => `unexpected error: ${text}`,
	howToDebug: () =>
		`Check for leftovers with "${pasteable('kubedrill undo --list')}". KUBEDRILL_DEBUG=1 shows where this came from.`,
	wouldOverwrite: (flag: string, file: string) => `${flag} would overwrite ${file}, which this command also uses.`,
	interrupted: 'Interrupted.',
	stoppedAtOnce: () => `Stopped at once. "${pasteable('kubedrill undo')}" reverts anything that is left.`,
	outputFailed: (reason: string) => `Cannot write to standard output: ${reason}.`,
};

const fr: typeof en = {
	failure: (text) => `kubedrill : ${text}`,
	unknownCommand: (name) => `Commande inconnue : « ${name} ».`,
	unexpected: (text) => `erreur inattendue : ${text}`,
	howToDebug: () =>
		`Cherchez ce qui reste avec « ${pasteable('kubedrill undo --list')} ». KUBEDRILL_DEBUG=1 montre l’origine de l’erreur.`,
	wouldOverwrite: (flag, file) => `${flag} écraserait ${file}, dont cette commande se sert aussi.`,
	interrupted: 'Interrompu.',
	stoppedAtOnce: () => `Arrêt immédiat. « ${pasteable('kubedrill undo')} » annule ce qui reste.`,
	outputFailed: (reason) => `Impossible d’écrire sur la sortie standard : ${reason}.`,
};

export const words = inLanguage(en, fr);
