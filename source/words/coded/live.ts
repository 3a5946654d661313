import {liste, listed, pasteable} from '../grammar.ts';

type Entry = 'context' | 'cluster' | 'user';
type Verb = 'create' | 'replace' | 'patch' | 'delete' | 'evict';

const seeLeftovers = () => `Once the cluster answers, see what is left with: ${pasteable('kubedrill undo --list')}`;
const logIn = () => `Log in again, then check with: ${pasteable('kubectl get nodes')}`;
const checkIt = () => `Check it with: ${pasteable('kubectl config view')}`;
const badFile = (file: string, reason: string) => [`Cannot read the kubeconfig ${file}: ${reason}.`, checkIt()];

export const en = {
	'sources-differ': (flags: readonly string[]) => [
		`${flags.join(' and ')} name different clusters.`,
		'Keep one of them.',
	],
	'no-kubeconfig': [
		'There is no kubeconfig: KUBECONFIG names none, and ~/.kube/config does not exist.',
		'Pass --kubeconfig FILE, or try the built-in cluster with --demo.',
	],
	'kubeconfig-not-map': (file: string) => badFile(file, 'it is not a map with contexts, clusters and users'),
	'kubeconfig-not-list': (file: string, type: Entry) => badFile(file, `"${type}s" is not a list`),
	'kubeconfig-name-not-text': (file: string, type: Entry) =>
		badFile(file, `the name of a ${type} is not text; put it in quotes`),
	'kubeconfig-name-twice': (file: string, type: Entry, name: string) =>
		badFile(file, `it defines the ${type} "${name}" twice`),
	'no-such-context': (name: string | undefined, files: string, known: readonly string[]) => [
		`${name ? `There is no context "${name}"` : 'No current context is set'} in ${files || 'any kubeconfig'}.`,
		known.length > 0
			? `Choose one with --context: ${listed(known, 12)}.`
			: 'Name a kubeconfig with --kubeconfig or KUBECONFIG, or try --demo.',
	],
	'context-incomplete': (context: string, file: string, reason: string) => [
		`The context "${context}" in ${file} is incomplete: ${reason}.`,
		checkIt(),
	],
	'context-field-missing': (field: string) => `${field} is missing`,
	'context-part-undefined': (type: Entry, name: string) => `its ${type} "${name}" is not defined`,
	'context-file-unreadable': (context: string, reason: string) => [
		`Cannot read a file that context "${context}" names: ${reason}`,
		'Correct its path. In a kubeconfig, a relative path starts from that file’s folder.',
	],
	'address-unusable': (context: string, what: 'server' | 'proxy', schemes: readonly string[]) => [
		`The ${what} of context "${context}" is not a usable address.`,
		`Write it like ${schemes[0]}://host:port. The schemes are ${schemes.join(', ')}.`,
	],
	'authority-unverified': (context: string) => [
		`Context "${context}" has both a certificate authority and insecure-skip-tls-verify.`,
		'Remove one of them: kubectl refuses the pair too.',
	],
	'auth-provider-removed': (context: string, name: string) => [
		`Context "${context}" uses the auth-provider "${name}", which kubectl 1.26 removed.`,
		'Write the kubeconfig again with your cloud tool, so that it uses a credential plugin.',
	],
	'credential-unsendable': (context: string, header: string) => [
		`The credentials of context "${context}" have a line break or another control character, which the ${header} header cannot carry.`,
		'Correct the token or the name in the kubeconfig, its token file or its credential plugin.',
	],
	'client-certificate-unusable': (context: string, cause: string) => [
		`The client certificate or key of context "${context}" cannot be used: ${cause}.`,
		'Get a fresh kubeconfig for this cluster.',
	],
	'plugin-trouble': (command: string, context: string, what: string) => [
		`The credential plugin "${command}" of context "${context}" ${what}`,
		logIn(),
	],
	'plugin-slow': 'did not finish in time.',
	'plugin-not-run': (reason: string) => `could not be run: ${reason}.`,
	'plugin-failed': (complaint: string, ending: string) => `failed: ${complaint || `it ended with ${ending}.`}`,
	'plugin-no-credential': 'printed no ExecCredential with a token or a certificate.',
	'plugin-install': 'Install it, or put it on the PATH.',
	'context-address': (context: string, server: string, proxy: string | undefined) =>
		`context "${context}" at ${server}${proxy ? ` through the proxy ${proxy}` : ''}`,
	'server-untrusted': (where: string, cause: string, isMisnamed: boolean) => [
		`The certificate of ${where} is not trusted: ${cause}.`,
		isMisnamed
			? "Use one of the certificate's names in the kubeconfig's server or tls-server-name."
			: 'If the cluster was recreated or its certificates renewed, get a fresh kubeconfig for it. With --server, pass --certificate-authority FILE.',
	],
	'server-unreachable': (where: string, cause: string, wasReached: boolean) => [
		`${wasReached ? 'Lost the connection to' : 'Cannot reach'} ${where}: ${cause}.`,
		'Check that the cluster is running and reachable (VPN, proxy), or choose another with --context.',
	],
	'link-refused': 'the connection was refused',
	'link-reset': 'the connection was reset',
	'link-closed': 'the connection was closed',
	'link-unresolved': 'the name does not resolve',
	'link-no-route': 'there is no route to it',
	'link-silent': (seconds: number) => `no answer for ${seconds} s`,
	'link-proxy-refused': (status: number) => `the proxy answered ${status}`,
	'link-garbled': 'the reply was cut short, or is not from a Kubernetes API',
	'link-watch-ended': 'a watch ended early',
	'watch-failed': (resource: string, answer: string) => `Watching ${resource}: ${answer}`,
	'credentials-rejected': (context: string) => [
		`The server of context "${context}" rejected your credentials.`,
		`They may have expired. ${logIn()}`,
	],
	'see-your-rights': () =>
		`See your rights with: ${pasteable('kubectl auth can-i --list')}. Roles to ask for are in docs/connecting.md.`,
	'server-answered': (context: string, status: number) => `The server of context "${context}" answered ${status}.`,
	'still-throttled': (context: string, tries: number, answer: string) => [
		`The server of context "${context}" turned a request away ${tries} times, so what it was for is left undone: ${answer}`,
		seeLeftovers(),
	],
	'context-unreadable': (context: string, answer: string, doubtfulAddress: string | undefined) => [
		`Cannot read context "${context}": ${answer}`,
		doubtfulAddress ? `Check that ${doubtfulAddress} is the address of a Kubernetes API.` : 'Try again in a moment.',
	],
	'kinds-not-seen': (reason: string, kinds: readonly string[]) => `Not seen (${reason}): ${kinds.join(', ')}`,
	'newer-kinds-not-seen': (reason: string, kinds: readonly string[]) => `Not checked (${reason}): ${listed(kinds, 2)}`,
	'gap-one-namespace': (namespace: string) => `your rights cover only namespace ${namespace}`,
	'gap-may-not-list': 'you may not list them',
	'gap-may-not-watch': 'you may list but not watch them, so their changes do not show',
	'gap-not-served': 'the server does not serve them',
	'kind-not-served': (context: string, kind: string, apiVersion: string) => [
		`Context "${context}" has no kind ${kind} in ${apiVersion}.`,
		`Check its apiVersion and kind against: ${pasteable('kubectl api-resources')}`,
	],
	'kind-not-namespaced': (kind: string) => [
		`A ${kind} belongs to no namespace, so undo could not find it again.`,
		'Create it beforehand with kubectl.',
	],
	'context-read-only': (context: string) => [
		`Context "${context}" is open read-only.`,
		'Leave out --readonly to change it, or rehearse on a copy with --twin.',
	],
	'write-title': (verb: Verb, kind: string, name: string) => `${verb} ${kind} ${name}`,
	'write-unsent': (write: string, reason: string) => [
		`Did not ${write}: the view of the cluster is stale. ${reason}`,
		seeLeftovers(),
	],
	'write-outcome-unknown': (write: string, cause: string) => [
		`The outcome of the request to ${write} is unknown. ${cause}`,
		seeLeftovers(),
	],
	'write-overtaken': (write: string) => `Could not ${write}: it has been changed in the meantime.`,
	'no-power-switch': (node: string) => [
		`The machine of ${node} cannot be stopped or started from here.`,
		'Rehearse it with --twin.',
	],
	'simulation-stalled': 'Nothing more will happen in the simulated cluster.',
};

const voirLesRestes = () =>
	`Quand le cluster répondra, voyez ce qui reste avec : ${pasteable('kubedrill undo --list')}`;
const seReconnecter = () => `Reconnectez-vous, puis vérifiez avec : ${pasteable('kubectl get nodes')}`;
const leVerifier = () => `Vérifiez-le avec : ${pasteable('kubectl config view')}`;
const fichierIllisible = (file: string, reason: string) => [
	`Impossible de lire le kubeconfig ${file} : ${reason}.`,
	leVerifier(),
];
const entrees = {context: 'contexte', cluster: 'cluster', user: 'utilisateur'};
const verbes = {
	create: 'création',
	replace: 'remplacement',
	patch: 'modification',
	delete: 'suppression',
	evict: 'éviction',
};

export const fr: typeof en = {
	'sources-differ': (flags) => [
		`${liste(flags)} désignent des clusters différents.`,
		'Ne gardez qu’une de ces options.',
	],
	'no-kubeconfig': [
		'Il n’y a pas de kubeconfig : KUBECONFIG n’en désigne aucun, et ~/.kube/config n’existe pas.',
		'Passez --kubeconfig FICHIER, ou essayez le cluster intégré avec --demo.',
	],
	'kubeconfig-not-map': (file) =>
		fichierIllisible(file, 'ce n’est pas un dictionnaire avec contexts, clusters et users'),
	'kubeconfig-not-list': (file, type) => fichierIllisible(file, `« ${type}s » n’est pas une liste`),
	'kubeconfig-name-not-text': (file, type) =>
		fichierIllisible(file, `le nom d’un ${entrees[type]} n’est pas du texte ; mettez-le entre guillemets`),
	'kubeconfig-name-twice': (file, type, name) =>
		fichierIllisible(
			file,
			`le nom ${type === 'user' ? 'd’' : 'de '}${entrees[type]} « ${name} » y est défini deux fois`,
		),
	'no-such-context': (name, files, known) => [
		`${name ? `Il n’y a pas de contexte « ${name} »` : 'Il n’y a pas de contexte courant'} dans ${files || 'les kubeconfigs'}.`,
		known.length > 0
			? `Choisissez-en un avec --context : ${liste(known, 12)}.`
			: 'Désignez un kubeconfig avec --kubeconfig ou KUBECONFIG, ou essayez --demo.',
	],
	'context-incomplete': (context, file, reason) => [
		`Le contexte « ${context} » de ${file} est incomplet : ${reason}.`,
		leVerifier(),
	],
	'context-field-missing': (field) => `il manque le champ ${field}`,
	'context-part-undefined': (type, name) => `son ${entrees[type]} « ${name} » n’est pas défini`,
	'context-file-unreadable': (context, reason) => [
		`Impossible de lire un fichier que désigne le contexte « ${context} » : ${reason}`,
		'Corrigez son chemin. Dans un kubeconfig, un chemin relatif part du dossier de ce fichier.',
	],
	'address-unusable': (context, what, schemes) => [
		`L’adresse du ${what === 'server' ? 'serveur' : 'proxy'} du contexte « ${context} » est inutilisable.`,
		`Écrivez-la sous la forme ${schemes[0]}://hôte:port. Les schémas admis sont ${liste(schemes)}.`,
	],
	'authority-unverified': (context) => [
		`Le contexte « ${context} » a à la fois une autorité de certification et insecure-skip-tls-verify.`,
		'Retirez l’un des deux : kubectl refuse lui aussi cette combinaison.',
	],
	'auth-provider-removed': (context, name) => [
		`Le contexte « ${context} » utilise l’auth-provider « ${name} », supprimé dans kubectl 1.26.`,
		'Régénérez le kubeconfig avec l’outil de votre cloud, pour qu’il utilise un plugin d’authentification.',
	],
	'credential-unsendable': (context, header) => [
		`Les identifiants du contexte « ${context} » contiennent un saut de ligne ou un autre caractère de contrôle, que l’en-tête ${header} ne peut pas transporter.`,
		'Corrigez le jeton ou le nom dans le kubeconfig, son fichier de jeton ou son plugin d’authentification.',
	],
	'client-certificate-unusable': (context, cause) => [
		`Le certificat client ou la clé du contexte « ${context} » est inutilisable : ${cause}.`,
		'Procurez-vous un nouveau kubeconfig pour ce cluster.',
	],
	'plugin-trouble': (command, context, what) => [
		`Le plugin d’authentification « ${command} » du contexte « ${context} » ${what}`,
		seReconnecter(),
	],
	'plugin-slow': 'n’a pas terminé à temps.',
	'plugin-not-run': (reason) => `n’a pas pu être lancé : ${reason}.`,
	'plugin-failed': (complaint, ending) => `a échoué : ${complaint || `il s’est terminé avec ${ending}.`}`,
	'plugin-no-credential': 'n’a affiché aucun ExecCredential contenant un jeton ou un certificat.',
	'plugin-install': 'Installez-le, ou ajoutez-le au PATH.',
	'context-address': (context, server, proxy) =>
		`contexte « ${context} » à l’adresse ${server}${proxy ? ` via le proxy ${proxy}` : ''}`,
	'server-untrusted': (where, cause, isMisnamed) => [
		`Le certificat du ${where} n’est pas reconnu : ${cause}.`,
		isMisnamed
			? 'Utilisez l’un des noms du certificat dans le champ server ou tls-server-name du kubeconfig.'
			: 'Si le cluster a été recréé ou ses certificats renouvelés, procurez-vous un nouveau kubeconfig. Avec --server, passez --certificate-authority FICHIER.',
	],
	'server-unreachable': (where, cause, wasReached) => [
		`${wasReached ? 'Connexion perdue avec' : 'Impossible de joindre'} le ${where} : ${cause}.`,
		'Vérifiez que le cluster tourne et qu’il est joignable (VPN, proxy), ou choisissez-en un autre avec --context.',
	],
	'link-refused': 'la connexion a été refusée',
	'link-reset': 'la connexion a été réinitialisée',
	'link-closed': 'la connexion a été fermée',
	'link-unresolved': 'la résolution du nom a échoué',
	'link-no-route': 'aucune route n’y mène',
	'link-silent': (seconds) => `pas de réponse depuis ${seconds} s`,
	'link-proxy-refused': (status) => `le proxy a répondu ${status}`,
	'link-garbled': 'la réponse est tronquée, ou ne vient pas d’une API Kubernetes',
	'link-watch-ended': 'un watch s’est terminé trop tôt',
	'watch-failed': (resource, answer) => `Watch sur ${resource} : ${answer}`,
	'credentials-rejected': (context) => [
		`Le serveur du contexte « ${context} » a rejeté vos identifiants.`,
		`Ils ont peut-être expiré. ${seReconnecter()}`,
	],
	'see-your-rights': () =>
		`Consultez vos droits avec : ${pasteable('kubectl auth can-i --list')}. Les rôles à demander sont dans docs/connecting.md.`,
	'server-answered': (context, status) => `Le serveur du contexte « ${context} » a répondu ${status}.`,
	'still-throttled': (context, tries, answer) => [
		`Le serveur du contexte « ${context} » a rejeté ${tries} fois une requête, qui reste donc sans effet : ${answer}`,
		voirLesRestes(),
	],
	'context-unreadable': (context, answer, doubtfulAddress) => [
		`Impossible de lire le contexte « ${context} » : ${answer}`,
		doubtfulAddress
			? `Vérifiez que ${doubtfulAddress} est bien l’adresse d’une API Kubernetes.`
			: 'Réessayez dans un instant.',
	],
	'kinds-not-seen': (reason, kinds) => `Objets non vus (${reason}) : ${liste(kinds, kinds.length)}`,
	'newer-kinds-not-seen': (reason, kinds) => `Objets non vérifiés (${reason}) : ${liste(kinds, 2)}`,
	'gap-one-namespace': (namespace) => `vos droits ne couvrent que le namespace ${namespace}`,
	'gap-may-not-list': 'vous n’avez pas le droit de les lister',
	'gap-may-not-watch': 'vous avez le droit list mais pas watch : leurs changements n’apparaissent pas',
	'gap-not-served': 'le serveur ne les propose pas',
	'kind-not-served': (context, kind, apiVersion) => [
		`Le contexte « ${context} » n’a pas de type ${kind} dans ${apiVersion}.`,
		`Vérifiez ses champs apiVersion et kind avec : ${pasteable('kubectl api-resources')}`,
	],
	'kind-not-namespaced': (kind) => [
		`Un objet ${kind} n’appartient à aucun namespace : l’annulation ne pourrait pas le retrouver.`,
		'Créez-le au préalable avec kubectl.',
	],
	'context-read-only': (context) => [
		`Le contexte « ${context} » est ouvert en lecture seule.`,
		'Retirez --readonly pour le modifier, ou répétez l’opération sur une copie avec --twin.',
	],
	'write-title': (verb, kind, name) => `${verbes[verb]} de ${kind} ${name}`,
	'write-unsent': (write, reason) => [
		`Requête non envoyée (${write}) : la vue du cluster est périmée. ${reason}`,
		voirLesRestes(),
	],
	'write-outcome-unknown': (write, cause) => [`On ignore si la requête (${write}) a abouti. ${cause}`, voirLesRestes()],
	'write-overtaken': (write) => `La requête (${write}) a échoué : l’objet a été modifié entre-temps.`,
	'no-power-switch': (node) => [
		`La machine de ${node} ne peut être ni arrêtée ni démarrée d’ici.`,
		'Répétez l’opération avec --twin.',
	],
	'simulation-stalled': 'Il ne se passera plus rien dans le cluster simulé.',
};
