import {liste, listed} from '../grammar.ts';

export const en = {
	'no-such-step': (scenario: string, step: string) => `${scenario} has no step "${step}".`,
	'steps-known': (numbers: readonly number[]) => `Its steps are ${numbers.join(', ')}.`,
	'steps-range': (first: string, last: string) => `Choose from ${first} to ${last}.`,
	'highlight-unknown': (field: string) => `The step’s manifests have no field "${field}" to highlight.`,
	'done-by-hand': 'This was already done by hand.',
	'emptied-by-hand': (nodes: readonly string[]) => `Already emptied by hand: nothing to evict from ${listed(nodes)}.`,
};

export const fr: typeof en = {
	'no-such-step': (scenario, step) => `${scenario} n’a pas d’étape « ${step} ».`,
	'steps-known': (numbers) => `Ses étapes sont ${numbers.join(', ')}.`,
	'steps-range': (first, last) => `Choisissez entre ${first} et ${last}.`,
	'highlight-unknown': (field) => `Les manifestes de l’étape n’ont pas de champ « ${field} » à surligner.`,
	'done-by-hand': 'C’est déjà fait, à la main.',
	'emptied-by-hand': (nodes) => `Déjà vidé à la main : plus rien à évincer de ${liste(nodes)}.`,
};
