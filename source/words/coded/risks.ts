import {accord, counted, liste, listed} from '../grammar.ts';

export const en = {
	'quorum-lost': (nodes: string[]) =>
		`Without ${listed(nodes)} the control plane has no API server or no etcd majority, so no pod is replaced.`,
	'members-together': (nodes: string[]) => `Control-plane nodes ${listed(nodes)} would be out together.`,
	'member-down': (node: string, down: string[]) =>
		`Control-plane node ${node} would be out while ${listed(down)} ${down.length > 1 ? 'are' : 'is'} down.`,
	'never-rests': 'The cluster never comes to rest: pods keep being replaced.',
	'claims-deleted': (claims: string[]) =>
		`It deletes ${counted(claims.length, 'volume claim')}, which undo cannot bring back: ${listed(claims)}.`,
	returns: (id: string, nodes: string[]) =>
		`${listed(nodes)} will not be empty: ${id} tolerates the cordon, and has nowhere else to go.`,
	'returns-by-name': (id: string, nodes: string[]) =>
		`${listed(nodes)} will not be empty: the template of ${id} sets nodeName.`,
	'may-return': (id: string, nodes: string[]) =>
		`${listed(nodes)} may not be empty: ${id} tolerates the cordon, so its pods can come back.`,

	// Each cause's title, and what to do when no proven fix suits.
	'cause-closed-budget': [
		'A budget that can never allow an eviction',
		'Run more replicas than the budget demands, or demand fewer.',
	],
	'cause-overlapping-budgets': [
		'Overlapping budgets',
		'The Eviction API refuses a pod that two budgets cover: keep one.',
	],
	'cause-unready-pods': ['A budget spent on pods that are not ready', 'Mend the pods that are not ready first.'],
	'cause-never-terminates': [
		'Pods that never finish terminating',
		'Only a running kubelet ends a pod, and only once its finalizers are gone.',
	],
	'cause-timeout': ['A drain that outlasts its timeout', 'Give a longer --timeout.'],
	'cause-rejected': ['Refused by the API server', 'Change what the message names.'],
	'cause-control-plane': [
		'The control plane at risk',
		'Take one control-plane node at a time, and only while all the others are healthy.',
	],
	'cause-deleted-claims': ['Claims that are deleted', 'Set whenScaled: Retain on the StatefulSet to keep the data.'],
	'cause-returns-to-node': [
		'Pods that come back to a drained node',
		'Narrow their tolerations so that a cordon keeps them off, or remove nodeName from their template.',
	],
	'cause-no-controller': [
		'Pods that nothing recreates',
		'Put them under a Deployment or a Job. A drain needs --force to delete them.',
	],
	'cause-daemonset': [
		'DaemonSet pods',
		'A drain leaves them with --ignore-daemonsets. A taint spares those that tolerate it.',
	],
	'cause-local-data': ['Local data', 'Pass --delete-emptydir-data if it is only scratch space.'],
	'cause-pinned-volume': [
		'A volume tied to a node or zone',
		'The pod comes back only where its volume is: plan for it to be down meanwhile.',
	],
	'cause-placement-rules': [
		'Rules that leave a replacement nowhere to go',
		'Loosen the rule, or add a node that meets it.',
	],
	'cause-no-room': ['Too little spare room', 'Add nodes, or lower the requests.'],
	'cause-not-replaced': [
		'Pods that are not replaced',
		'A StatefulSet waits for the old pod to go, and a quota can refuse the new one.',
	],
	'cause-single-replica': ['A single replica', 'Run a second one.'],
	'cause-one-node': ['All replicas on one node', 'Spread them, or add a budget.'],
	'cause-one-zone': ['All replicas in one zone', 'Spread them over zones.'],
	'cause-all-replicas': ['All replicas hit together', 'Take out fewer nodes at once, or add a budget.'],
	'cause-broken-budget': [
		'More pods down than a budget allows',
		'Only evictions ask a budget: run enough replicas elsewhere to meet it anyway.',
	],
	'cause-custom-controller': [
		'Pods of a controller that is not modelled',
		'Check what their operator does when a pod is evicted.',
	],
	'cause-unmodelled': ['Not modelled', 'Check these by hand.'],
	'cause-chance': ['Left to chance', 'Add room or a budget, so that order and timing no longer matter.'],
	'cause-incomplete-view': ['An incomplete view of the cluster', 'Forecast again from complete, current data.'],
	'cause-unmatched-budget': ['A budget that matches nothing', 'Correct its selector, or delete it.'],
};

export const fr: typeof en = {
	'quorum-lost': (nodes) =>
		`Sans ${liste(nodes)}, le plan de contrôle n’a plus de serveur d’API ou plus de majorité etcd : aucun pod n’est remplacé.`,
	'members-together': (nodes) => `Les nœuds ${liste(nodes)} du plan de contrôle seraient retirés en même temps.`,
	'member-down': (node, down) =>
		`Le nœud ${node} du plan de contrôle serait retiré alors que ${liste(down)} ${accord(down.length, 'est', 'sont')} en panne.`,
	'never-rests': 'Le cluster ne se stabilise jamais : des pods sont remplacés sans fin.',
	'claims-deleted': (claims) =>
		`Cela supprime ${claims.length} PVC, qu’aucune annulation ne peut rétablir : ${liste(claims)}.`,
	returns: (id, nodes) =>
		`Il restera des pods sur ${liste(nodes)} : ${id} tolère le cordon, et n’a nulle part ailleurs où aller.`,
	'returns-by-name': (id, nodes) => `Il restera des pods sur ${liste(nodes)} : le template de ${id} fixe nodeName.`,
	'may-return': (id, nodes) =>
		`Il peut rester des pods sur ${liste(nodes)} : ${id} tolère le cordon, et ses pods peuvent donc revenir.`,

	'cause-closed-budget': [
		'Un budget qui n’autorise jamais d’éviction',
		'Prévoyez plus de réplicas que le budget n’en exige, ou exigez-en moins.',
	],
	'cause-overlapping-budgets': [
		'Des budgets qui se recouvrent',
		'L’API Eviction refuse un pod couvert par deux budgets : n’en gardez qu’un.',
	],
	'cause-unready-pods': [
		'Un budget épuisé par des pods qui ne sont pas prêts',
		'Réparez d’abord les pods qui ne sont pas prêts.',
	],
	'cause-never-terminates': [
		'Des pods qui ne finissent jamais de s’arrêter',
		'Seul un kubelet en marche termine un pod, une fois ses finalizers retirés.',
	],
	'cause-timeout': ['Un drain qui dépasse son délai', 'Allongez --timeout.'],
	'cause-rejected': ['Refus du serveur d’API', 'Corrigez ce que le message désigne.'],
	'cause-control-plane': [
		'Le plan de contrôle en danger',
		'Retirez un seul nœud du plan de contrôle à la fois, et seulement si les autres sont sains.',
	],
	'cause-deleted-claims': [
		'Des PVC supprimés',
		'Mettez whenScaled: Retain sur le StatefulSet pour garder les données.',
	],
	'cause-returns-to-node': [
		'Des pods qui reviennent sur un nœud drainé',
		'Restreignez leurs tolerations pour qu’un cordon les écarte, ou retirez nodeName de leur template.',
	],
	'cause-no-controller': [
		'Des pods que rien ne recrée',
		'Confiez-les à un Deployment ou à un Job. Un drain ne les supprime qu’avec --force.',
	],
	'cause-daemonset': [
		'Des pods de DaemonSet',
		'Un drain les laisse avec --ignore-daemonsets. Un taint épargne ceux qui le tolèrent.',
	],
	'cause-local-data': ['Des données locales', 'Ajoutez --delete-emptydir-data si elles ne sont que temporaires.'],
	'cause-pinned-volume': [
		'Un volume lié à un nœud ou à une zone',
		'Le pod ne revient que là où est son volume : prévoyez son absence d’ici là.',
	],
	'cause-placement-rules': [
		'Des règles qui ne laissent aucune place au remplaçant',
		'Assouplissez la règle, ou ajoutez un nœud qui la respecte.',
	],
	'cause-no-room': ['Trop peu de place libre', 'Ajoutez des nœuds, ou baissez les requests.'],
	'cause-not-replaced': [
		'Des pods qui ne sont pas remplacés',
		'Un StatefulSet attend le départ de l’ancien pod, et un quota peut refuser le nouveau.',
	],
	'cause-single-replica': ['Un seul réplica', 'Ajoutez-en un second.'],
	'cause-one-node': ['Tous les réplicas sur un nœud', 'Répartissez-les, ou ajoutez un budget.'],
	'cause-one-zone': ['Tous les réplicas dans une zone', 'Répartissez-les entre les zones.'],
	'cause-all-replicas': [
		'Tous les réplicas touchés ensemble',
		'Retirez moins de nœuds à la fois, ou ajoutez un budget.',
	],
	'cause-broken-budget': [
		'Plus de pods arrêtés qu’un budget n’en permet',
		'Seules les évictions consultent un budget : gardez assez de réplicas ailleurs pour le respecter.',
	],
	'cause-custom-controller': [
		'Des pods d’un contrôleur non modélisé',
		'Vérifiez ce que fait leur opérateur quand un pod est évincé.',
	],
	'cause-unmodelled': ['Non modélisé', 'Vérifiez ces points vous-même.'],
	'cause-chance': [
		'Laissé au hasard',
		'Ajoutez de la place ou un budget, pour que l’ordre et les délais ne comptent plus.',
	],
	'cause-incomplete-view': [
		'Une vue incomplète du cluster',
		'Refaites la prévision sur des données complètes et à jour.',
	],
	'cause-unmatched-budget': ['Un budget qui ne couvre rien', 'Corrigez son sélecteur, ou supprimez-le.'],
};
