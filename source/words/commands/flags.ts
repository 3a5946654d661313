// The flags that several commands share.
import {inLanguage} from '../language.ts';

const en = {
	help: 'Show this help',
	version: 'Show the version',
	lang: 'The language, such as en or fr (default: the locale’s)',
	output: 'text (the default) or json',
	kubeconfig: 'The kubeconfig to use, as with kubectl',
	context: 'The context to use, as with kubectl',
	demo: 'Use the built-in simulated cluster',
	twin: 'Use a simulated copy of the live cluster',
	from: 'Simulate a snapshot, a kubectl dump or manifests (repeatable; - is standard input)',
	readonly: 'Send no write of any kind',
	namespace: 'Only this namespace',
	yes: 'Do not ask before changing a live cluster',
	selector: 'Choose nodes by label rather than by name',
	scenarios: 'Where your own scenarios are (default: ./scenarios)',
	ignoreDaemonsets: 'Leave DaemonSet pods where they are',
	deleteEmptydirData: 'Evict pods with emptyDir volumes, losing that data',
	force: 'Evict pods that no controller would recreate',
	disableEviction: 'Delete pods instead of evicting them, ignoring budgets',
	podSelector: 'Evict only the pods with these labels',
	gracePeriod: "Time for each pod to stop (default: the pod's own)",
	skipWaitForDeleteTimeout: 'Skip pods that have been terminating for longer',
	timeout: 'Give up on a node after this long (default: never)',
};

const fr: typeof en = {
	help: 'Afficher cette aide',
	version: 'Afficher la version',
	lang: 'La langue, par exemple en ou fr (par défaut : celle du système)',
	output: 'text (par défaut) ou json',
	kubeconfig: 'Le kubeconfig à utiliser, comme avec kubectl',
	context: 'Le contexte à utiliser, comme avec kubectl',
	demo: 'Utiliser le cluster simulé intégré',
	twin: 'Utiliser une copie simulée du cluster réel',
	from: 'Simuler un instantané, un export kubectl ou des manifestes (répétable ; - est l’entrée standard)',
	readonly: 'N’envoyer aucune écriture',
	namespace: 'Seulement ce namespace',
	yes: 'Ne pas demander avant de modifier un cluster réel',
	selector: 'Choisir les nœuds par label plutôt que par nom',
	scenarios: 'Le dossier de vos scénarios (par défaut : ./scenarios)',
	ignoreDaemonsets: 'Laisser en place les pods de DaemonSet',
	deleteEmptydirData: 'Évincer les pods à volume emptyDir, dont les données seront perdues',
	force: 'Évincer les pods qu’aucun contrôleur ne recréerait',
	disableEviction: 'Supprimer les pods au lieu de les évincer, sans égard aux budgets',
	podSelector: 'N’évincer que les pods qui portent ces labels',
	gracePeriod: 'Délai d’arrêt de chaque pod (par défaut : le sien)',
	skipWaitForDeleteTimeout: 'Ignorer les pods en cours d’arrêt depuis plus longtemps',
	timeout: 'Abandonner un nœud après ce délai (par défaut : jamais)',
};

export const flagWords = inLanguage(en, fr);
