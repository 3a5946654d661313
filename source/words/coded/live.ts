import {pasteable} from '../grammar.ts';

const seeLeftovers = () => `Once the cluster answers, see what is left with: ${pasteable('kubedrill undo --list')}`;

export const en = {
	'see-leftovers': seeLeftovers,
	'authority-unverified': (context: string) => [
		`Context "${context}" has both a certificate authority and insecure-skip-tls-verify.`,
		'Remove one of them from the kubeconfig: kubectl refuses the pair too.',
	],
	'credential-unsendable': (context: string, header: string) => [
		`The credentials of context "${context}" have a line break or another control character, which the ${header} header cannot carry.`,
		'Correct the token or the name in the kubeconfig, its token file or its credential plugin.',
	],
	'still-throttled': (context: string, tries: number, answer: string) => [
		`The server of context "${context}" turned a request away ${tries} times, so what it was for is left undone: ${answer}`,
		seeLeftovers(),
	],
};

const voirLesRestes = () =>
	`Quand le cluster répondra, voyez ce qui reste avec : ${pasteable('kubedrill undo --list')}`;

export const fr: typeof en = {
	'see-leftovers': voirLesRestes,
	'authority-unverified': (context) => [
		`Le contexte « ${context} » a à la fois une autorité de certification et insecure-skip-tls-verify.`,
		'Retirez l’un des deux du kubeconfig : kubectl refuse lui aussi cette combinaison.',
	],
	'credential-unsendable': (context, header) => [
		`Les identifiants du contexte « ${context} » contiennent un saut de ligne ou un autre caractère de contrôle, que l’en-tête ${header} ne peut pas transporter.`,
		'Corrigez le jeton ou le nom dans le kubeconfig, son fichier de jeton ou son plugin d’authentification.',
	],
	'still-throttled': (context, tries, answer) => [
		`Le serveur du contexte « ${context} » a rejeté ${tries} fois une requête, qui reste donc sans effet : ${answer}`,
		voirLesRestes(),
	],
};
