import {pasteable} from '../grammar.ts';

const seeLeftovers = () => `Once the cluster answers, see what is left with: ${pasteable('kubedrill undo --list')}`;

export const en = {
	'see-leftovers': seeLeftovers,
	'still-throttled': (context: string, tries: number, answer: string) => [
		`The server of context "${context}" turned a request away ${tries} times, so what it was for is left undone: ${answer}`,
		seeLeftovers(),
	],
};

const voirLesRestes = () =>
	`Quand le cluster répondra, voyez ce qui reste avec : ${pasteable('kubedrill undo --list')}`;

export const fr: typeof en = {
	'see-leftovers': voirLesRestes,
	'still-throttled': (context, tries, answer) => [
		`Le serveur du contexte « ${context} » a rejeté ${tries} fois une requête, qui reste donc sans effet : ${answer}`,
		voirLesRestes(),
	],
};
