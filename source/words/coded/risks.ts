import {accord, compte, counted, liste, listed} from '../grammar.ts';

const unstopped = (text: string) => text.replace(/\.$/, '');

export const en = {
	// The control plane, claims, and pods that come back.
	'quorum-lost': (nodes: string[]) =>
		`Without ${listed(nodes)} the control plane has no API server or no etcd majority, so no pod is replaced until it is back.`,
	'members-together': (nodes: string[]) => `Control-plane nodes ${listed(nodes)} would be out together.`,
	'member-down': (node: string, down: string[]) =>
		`Control-plane node ${node} would be out while ${listed(down)} ${down.length > 1 ? 'are' : 'is'} down.`,
	'claims-deleted': (claims: string[]) =>
		`It deletes ${counted(claims.length, 'volume claim')}, which undo cannot bring back: ${listed(claims)}.`,
	returns: (id: string, nodes: string[]) =>
		`${listed(nodes)} will not be empty: ${id} tolerates the cordon, and has nowhere else to go.`,
	'returns-by-name': (id: string, nodes: string[]) =>
		`${listed(nodes)} will not be empty: the template of ${id} sets nodeName.`,
	'may-return': (id: string, nodes: string[]) =>
		`${listed(nodes)} may not be empty: ${id} tolerates the cordon, so its pods can come back.`,

	// Blockages.
	'server-would-refuse': (why: string) => `The API server would refuse it: ${why}`,
	'drain-would-refuse': (pods: string[], why: string) => `The drain refuses ${listed(pods, 3)}: ${why}`,
	'pods-unevictable': (pods: string[], why: string) => `${listed(pods, 3)} cannot be evicted: ${why}`,
	'pods-never-end': (pods: string[]) => `${listed(pods, 3)} would not finish terminating.`,
	'pods-end-late': (pods: string[]) => `${listed(pods, 3)} would not finish terminating before the timeout.`,
	'budgets-overlap-on': (keys: readonly string[], id: string) =>
		`Budgets ${listed(keys)} all cover ${id}, so its pods can never be evicted.`,
	'budget-cannot-count': (key: string) => `Budget ${key} cannot count its pods, so it allows no eviction.`,
	'budget-demand': (key: string, needed: number, all: number) =>
		`Budget ${key} needs ${needed} of ${counted(all, 'pod')} ready`,
	'budget-never-opens': (demand: string) => `${demand}, so it never allows an eviction.`,
	'budget-opens-late': (demand: string) => `${demand}, and the timeout passes while the drain waits for it.`,
	'budget-awaits-place': (demand: string, why: string) => `${demand}, and waits for one that has no place: ${why}`,
	'budget-hindered': (key: string, why: string) => `Budget ${key} stays shut: ${unstopped(why)}.`,
	hindered: (why: string) => `${unstopped(why)}.`,
	'budget-spent': (demand: string, ready: number) => `${demand} and has ${ready}, so it allows no eviction.`,

	// Budgets and workloads.
	'budget-broken': (key: string, needed: number, ready: number) =>
		`Budget ${key} is broken: it needs ${needed} ready, and falls to ${ready}.`,
	'pods-lost': (pods: string[]) => `Nothing recreates ${listed(pods, 3)}.`,
	'agents-stopped': (pods: string[]) =>
		`The DaemonSet recreates ${listed(pods, 3)} only once the node accepts its pods again.`,
	'data-lost': (pods: string[]) => `The emptyDir data of ${listed(pods, 3)} is lost.`,
	'zero-single-replica': (id: string) => `${id} drops to zero ready pods: it has a single replica.`,
	'zero-one-node': (id: string, node: string) =>
		`${id} drops to zero ready pods: all those that are ready are on ${node}.`,
	'zero-one-zone': (id: string, zone: string) =>
		`${id} drops to zero ready pods: all those that are ready are in zone ${zone}.`,
	'zero-together': (id: string, count: number) => `${id} drops to zero ready pods: all ${count} go together.`,
	'ends-short': (id: string, ready: number, all: number, why: string) =>
		`${id} ends with ${ready} of ${all} ready: ${why}`,
	'cannot-start-pods': (id: string, why: string) => `${id} cannot start its new pods: ${why}`,
	'short-of-pod': (pod: string, fate: string) => `${pod} is ${fate}.`,
	'new-pods-unready': 'its new pods do not become ready.',

	// Doubts.
	'opaque-kind': (kind: string) => `Any pods that a ${kind} starts or stops are not modelled.`,
	'view-stale': (why: string) => `The view of the cluster is stale: ${why}`,
	'forecast-with-gap': (kind: string, why: string) => `Not every ${kind} could be read: ${why}`,
	'never-rests': 'The cluster never comes to rest: pods keep being replaced.',
	'never-rests-alone': 'The cluster never comes to rest in the model, even when left alone.',
	'owner-missing': (kind: string, key: string) =>
		`${kind} ${key} is missing, so whether it replaces its pods is unknown.`,
	'owner-unmodelled': (kind: string, key: string) => `What ${kind} ${key} does when it loses a pod is not modelled.`,
	'model-doubt': (doubt: string) => `${doubt}.`,
	'zero-by-chance': (id: string) => `${id} drops to zero ready pods unless others become ready first.`,
	'broken-by-chance': (key: string) => `Budget ${key} is broken unless others become ready first.`,
	'in-some-orders': (risk: string) => `In some orders that the scheduler may take: ${risk}`,
	'autoscaler-may-help': 'A node autoscaler may add the missing room. The forecast counts only the nodes that exist.',
	'kinds-not-checked': (kinds: string[]) => `Not checked, as they could not be read: ${kinds.join(', ')}.`,

	// Why a pod meets its fate.
	'left-by-taint': 'deleted for a NoExecute taint',
	'left-by-eviction': 'evicted',
	'left-by-preemption': 'preempted',
	'left-by-node-failure': 'deleted with its node',
	'left-by-deletion': 'deleted',
	'left-but-stuck': (how: string) => `${how}, but it never finishes terminating and is not replaced`,
	'replacement-refused': (how: string, why: string) => `${how}; its replacement is refused: ${why}`,
	'replacement-unknown': (how: string, kind: string) => `${how}; whether its ${kind} recreates it is unknown`,
	'replacement-none': (how: string) => `${how}, and nothing replaces it`,
	'replacement-unready': (how: string) => `${how}; its replacement is not ready`,
	'replacement-in-order': (how: string, awaited: string) =>
		`${how}, and its ordered StatefulSet recreates it only once ${awaited} is ready`,
	'fate-hindered': (how: string, why: string) => `${how}; ${unstopped(why)}`,
	'fate-reasons': (reasons: string[]) => reasons.join('; '),
	'never-scheduled': 'it is never scheduled',
	'pod-is-new': 'new',
	'pod-unwanted': 'no longer wanted',
	'pod-stuck': 'it never finishes terminating',
	'stays-down': 'not ready while its node is down',
	'stays-daemon': 'DaemonSet pod',
	'stays-mirror': 'mirror pod',
	'stays-refused': 'the drain of its node is refused',
	'stays-unaffected': 'not affected',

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
		'A StatefulSet waits for earlier pods to be ready and for the old one to go: on a node that is surely off, the taint node.kubernetes.io/out-of-service frees it. A quota can also refuse a pod.',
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

const prets = (count: number) => compte(count, 'pod prêt', 'pods prêts');

export const fr: typeof en = {
	'quorum-lost': (nodes) =>
		`Sans ${liste(nodes)}, le plan de contrôle n’a plus de serveur d’API ou plus de majorité etcd : aucun pod n’est remplacé avant son retour.`,
	'members-together': (nodes) => `Les nœuds ${liste(nodes)} du plan de contrôle seraient retirés en même temps.`,
	'member-down': (node, down) =>
		`Le nœud ${node} du plan de contrôle serait retiré alors que ${liste(down)} ${accord(down.length, 'est', 'sont')} en panne.`,
	'claims-deleted': (claims) =>
		`Cela supprime ${claims.length} PVC, qu’aucune annulation ne peut rétablir : ${liste(claims)}.`,
	returns: (id, nodes) =>
		`Il restera des pods sur ${liste(nodes)} : ${id} tolère le cordon, et n’a nulle part ailleurs où aller.`,
	'returns-by-name': (id, nodes) => `Il restera des pods sur ${liste(nodes)} : le template de ${id} fixe nodeName.`,
	'may-return': (id, nodes) =>
		`Il peut rester des pods sur ${liste(nodes)} : ${id} tolère le cordon, et ses pods peuvent donc revenir.`,

	'server-would-refuse': (why) => `Le serveur d’API le refuserait : ${why}`,
	'drain-would-refuse': (pods, why) => `Le drain refuse ${liste(pods, 3)} : ${why}`,
	'pods-unevictable': (pods, why) => `Impossible d’évincer ${liste(pods, 3)} : ${why}`,
	'pods-never-end': (pods) => `L’arrêt de ${liste(pods, 3)} ne se terminerait pas.`,
	'pods-end-late': (pods) => `L’arrêt de ${liste(pods, 3)} ne se terminerait pas dans le délai.`,
	'budgets-overlap-on': (keys, id) =>
		`Les budgets ${liste(keys)} couvrent tous ${id} : ses pods ne peuvent jamais être évincés.`,
	'budget-cannot-count': (key) => `Le budget ${key} ne peut pas compter ses pods : il n’autorise aucune éviction.`,
	'budget-demand': (key, needed, all) => `Le budget ${key} exige ${prets(needed)} sur ${all}`,
	'budget-never-opens': (demand) => `${demand} : il n’autorise jamais d’éviction.`,
	'budget-opens-late': (demand) => `${demand}, et le délai expire pendant que le drain l’attend.`,
	'budget-awaits-place': (demand, why) => `${demand}, et en attend un qui n’a pas de place : ${why}`,
	'budget-hindered': (key, why) => `Le budget ${key} reste fermé : ${unstopped(why)}.`,
	hindered: (why) => `${unstopped(why)}.`,
	'budget-spent': (demand, ready) => `${demand} et en a ${ready} : il n’autorise aucune éviction.`,

	'budget-broken': (key, needed, ready) =>
		`Le budget ${key} est violé : il exige ${prets(needed)}, et tombe à ${ready}.`,
	'pods-lost': (pods) => `Rien ne recrée ${liste(pods, 3)}.`,
	'agents-stopped': (pods) =>
		`Le DaemonSet ne recréera ${liste(pods, 3)} que lorsque le nœud acceptera de nouveau ses pods.`,
	'data-lost': (pods) => `Les données emptyDir de ${liste(pods, 3)} sont perdues.`,
	'zero-single-replica': (id) => `${id} tombe à zéro pod prêt : il n’a qu’un réplica.`,
	'zero-one-node': (id, node) => `${id} tombe à zéro pod prêt : tous ceux qui sont prêts sont sur ${node}.`,
	'zero-one-zone': (id, zone) => `${id} tombe à zéro pod prêt : tous ceux qui sont prêts sont dans la zone ${zone}.`,
	'zero-together': (id, count) => `${id} tombe à zéro pod prêt : les ${count} partent ensemble.`,
	'ends-short': (id, ready, all, why) => `${id} finit avec ${prets(ready)} sur ${all} : ${why}`,
	'cannot-start-pods': (id, why) => `${id} ne peut pas démarrer ses nouveaux pods : ${why}`,
	'short-of-pod': (pod, fate) => `${pod} est ${fate}.`,
	'new-pods-unready': 'ses nouveaux pods ne deviennent pas prêts.',

	'opaque-kind': (kind) => `Les pods qu’un objet ${kind} démarre ou arrête ne sont pas modélisés.`,
	'view-stale': (why) => `La vue du cluster est périmée : ${why}`,
	'forecast-with-gap': (kind, why) => `Les objets ${kind} n’ont pas tous pu être lus : ${why}`,
	'never-rests': 'Le cluster ne se stabilise jamais : des pods sont remplacés sans fin.',
	'never-rests-alone': 'Dans le modèle, le cluster ne se stabilise jamais, même sans aucune action.',
	'owner-missing': (kind, key) => `Il manque le ${kind} ${key} : on ignore s’il remplace ses pods.`,
	'owner-unmodelled': (kind, key) => `La réaction de ${kind} ${key} à la perte d’un pod n’est pas modélisée.`,
	'model-doubt': (doubt) => `${doubt}.`,
	'zero-by-chance': (id) => `${id} tombe à zéro pod prêt, sauf si d’autres sont prêts à temps.`,
	'broken-by-chance': (key) => `Le budget ${key} est violé, sauf si d’autres pods sont prêts à temps.`,
	'in-some-orders': (risk) => `Selon l’ordre que suit le scheduler : ${risk}`,
	'autoscaler-may-help':
		'Un autoscaler de nœuds peut ajouter la place qui manque. La prévision ne compte que les nœuds existants.',
	'kinds-not-checked': (kinds) => `Types d’objets non vérifiés, faute d’avoir pu être lus : ${kinds.join(', ')}.`,

	'left-by-taint': 'supprimé par un taint NoExecute',
	'left-by-eviction': 'évincé',
	'left-by-preemption': 'préempté',
	'left-by-node-failure': 'supprimé avec son nœud',
	'left-by-deletion': 'supprimé',
	'left-but-stuck': (how) => `${how}, mais il ne finit jamais de s’arrêter et n’est pas remplacé`,
	'replacement-refused': (how, why) => `${how} ; son remplaçant est refusé : ${why}`,
	'replacement-unknown': (how, kind) => `${how} ; on ignore si son ${kind} le recrée`,
	'replacement-none': (how) => `${how}, et rien ne le remplace`,
	'replacement-unready': (how) => `${how} ; son remplaçant n’est pas prêt`,
	'replacement-in-order': (how, awaited) =>
		`${how}, et son StatefulSet ordonné ne le recrée qu’une fois ${awaited} prêt`,
	'fate-hindered': (how, why) => `${how} ; ${unstopped(why)}`,
	'fate-reasons': (reasons) => reasons.join(' ; '),
	'never-scheduled': 'il n’est jamais placé',
	'pod-is-new': 'nouveau',
	'pod-unwanted': 'n’est plus demandé',
	'pod-stuck': 'en cours d’arrêt, sans fin',
	'stays-down': 'indisponible tant que son nœud est en panne',
	'stays-daemon': 'pod de DaemonSet',
	'stays-mirror': 'pod miroir',
	'stays-refused': 'laissé en place : le drain de son nœud est refusé',
	'stays-unaffected': 'épargné',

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
		'Un StatefulSet attend que les pods précédents soient prêts et que l’ancien parte : sur un nœud éteint à coup sûr, le taint node.kubernetes.io/out-of-service le libère. Un quota peut aussi refuser un pod.',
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
