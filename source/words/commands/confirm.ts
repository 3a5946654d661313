import {inLanguage} from '../language.ts';

const en = {
	acceptHazards: 'Accept the harm that --yes does not cover, such as lost data or quorum',
	question: (what: string, context: string, server: string) => `${what} on context ${context} (${server})?`,
	choices: '[y/N]',
	agreement: /^y(es)?$/i,
	type: (name: string) => `Type ${name} to go ahead:`,
};

const fr: typeof en = {
	acceptHazards: 'Accepter les dangers que --yes ne couvre pas, comme une perte de données ou de quorum',
	question: (what, context, server) => `${what} sur le contexte ${context} (${server}) ?`,
	choices: '[o/N]',
	agreement: /^(o|oui|y|yes)$/i,
	type: (name) => `Tapez ${name} pour continuer :`,
};

export const words = inLanguage(en, fr);
