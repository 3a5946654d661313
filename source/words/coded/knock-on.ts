import {accord, liste, listed} from '../grammar.ts';

const refused = {
	creation: 'new pods',
	own: 'new pods, its own replacement included',
	eviction: 'evictions',
	binding: 'to let pods be bound to a node',
	status: 'to let the kubelet report a pod ready',
	deletion: 'to let pods or nodes be deleted',
	change: 'to let pods or nodes be changed',
};

const refuses: typeof refused = {
	creation: 'les nouveaux pods',
	own: 'les nouveaux pods, y compris son propre remplaçant',
	eviction: 'les évictions',
	binding: 'que les pods soient affectés à un nœud',
	status: 'que le kubelet déclare un pod prêt',
	deletion: 'toute suppression de pod ou de nœud',
	change: 'toute modification des pods ou des nœuds',
};

export const en = {
	'component-lost': (nodes: string[], part: string) =>
		`Without ${listed(nodes)} no ${part} is running, so no pod is replaced until one is back.`,
	'control-plane-stopped': (nodes: string[], part: string) =>
		`without ${listed(nodes)} the control plane has no ${part === 'etcd' ? 'etcd majority' : part}, so nothing is evicted, replaced or scheduled`,
	'backend-held-by': (nodes: string[], id: string, pods: number) =>
		`${listed(nodes)} ${nodes.length > 1 ? 'hold' : 'holds'} ${pods > 1 ? 'every' : 'the only'} pod of ${id}`,
	'backend-absent': (service: string) => `no ready pod is behind the Service ${service}`,
	'backend-lacks-port': (service: string, port: number) => `no port ${port} is open on the Service ${service}`,
	'webhook-refuses': (root: string, webhook: string, what: keyof typeof refused) =>
		`${root}, whose webhook ${webhook} then refuses ${refused[what]}`,
	'webhook-on-evictions': (webhook: string) => `The webhook ${webhook} has a say in evictions, and may refuse them`,
	'webhook-may-refuse': (webhook: string, service: string, subject: string) =>
		`The webhook ${webhook} gets no answer from ${service}, and its rules, match conditions or namespace labels decide whether it then refuses ${subject}`,
	'webhook-backend-unseen': (webhook: string, service: string) =>
		`The webhook ${webhook} refuses requests while ${service} has no ready pod, and what is behind that Service cannot be seen`,
	'facility-lost': (ids: string[], isLasting: boolean, effect: string) =>
		`${listed(ids)} ${isLasting ? 'is left with no ready pod' : 'has no ready pod for a time'}, so ${effect}.`,
	'calls-fail': (root: string, effect: string) => `After this, ${root}, so ${effect}.`,
	'calls-may-fail': (service: string, effect: string) =>
		`What is behind the Service ${service} cannot be seen. If it has no ready pod, ${effect}.`,
	'service-cut-off': (service: string, isLasting: boolean, effect: string) =>
		`Service ${service} ${isLasting ? 'no longer selects any ready pod' : 'selects no ready pod until new ones start'}, so ${effect}.`,
	'calls-unanswered': 'calls to it fail',
	'service-unserved': (service: string) => `traffic from outside to the Service ${service} is dropped`,
	'dns-fails': 'name lookups fail across the cluster, even in pods that stay ready',
	'api-unavailable': (names: string[]) => `the API ${listed(names)} is unavailable, and discovery fails`,
	'webhooks-fail': (names: string[]) => `every request that goes to the webhook ${listed(names)} is refused`,
	'local-traffic-dropped': (service: string, nodes: string[]) =>
		`Service ${service} keeps traffic on its node, and loses its last pod on ${listed(nodes)}: traffic there is dropped.`,
	'local-traffic-left': (id: string, nodes: string[], service: string) =>
		`${id} is likely to move to ${listed(nodes)}, where Service ${service}, which keeps traffic on its node, has no pod: any call to it from there is dropped.`,
	'policy-on-evictions': (policy: string) => `The admission policy ${policy} has a say in evictions, and may deny them`,
	'policy-untried': (policy: string, id: string) =>
		`The admission policy ${policy} is no older than the pods of ${id}, and may deny their replacements`,
	'cause-webhook': [
		'An admission webhook that loses its pods',
		'Run it in several zones under a budget, and exempt its own namespace from it.',
	],
	'cause-cluster-dns': ['Cluster DNS goes down', 'Run two replicas or more, in different zones, under a budget.'],
	'cause-api-service': [
		'An aggregated API goes down',
		'Run two replicas or more: namespace deletions wait for it, and autoscalers may lose their metrics.',
	],
	'cause-local-traffic': [
		'Local traffic with no pod to take it',
		'Serve it from a DaemonSet that surges, or set the traffic policy to Cluster.',
	],
};

export const fr: typeof en = {
	'component-lost': (nodes, part) =>
		`Sans ${liste(nodes)}, plus aucun ${part} ne tourne : aucun pod n’est remplacé avant son retour.`,
	'control-plane-stopped': (nodes, part) =>
		`sans ${liste(nodes)}, le plan de contrôle n’a plus de ${part === 'etcd' ? 'majorité etcd' : part} : plus rien n’est évincé, remplacé ni placé`,
	'backend-held-by': (nodes, id, pods) =>
		`${liste(nodes)} ${accord(nodes.length, 'héberge', 'hébergent')} ${pods > 1 ? 'tous les pods' : 'le seul pod'} de ${id}`,
	'backend-absent': (service) => `aucun pod prêt ne répond pour le Service ${service}`,
	'backend-lacks-port': (service, port) => `aucun port ${port} n’est ouvert sur le Service ${service}`,
	'webhook-refuses': (root, webhook, what) => `${root}, dont le webhook ${webhook} refuse alors ${refuses[what]}`,
	'webhook-on-evictions': (webhook) => `Le webhook ${webhook} est consulté sur les évictions, et peut les refuser`,
	'webhook-may-refuse': (webhook, service, subject) =>
		`Le webhook ${webhook} n’obtient aucune réponse de ${service}, et ses règles, ses conditions ou les labels du namespace décident s’il refuse alors ${subject}`,
	'webhook-backend-unseen': (webhook, service) =>
		`Le webhook ${webhook} refuse les requêtes tant que ${service} n’a aucun pod prêt, et les pods de ce Service ne sont pas visibles`,
	'facility-lost': (ids, isLasting, effect) =>
		`${liste(ids)} ${isLasting ? 'reste sans aucun pod prêt' : 'n’a plus de pod prêt pendant un temps'} : ${effect}.`,
	'calls-fail': (root, effect) => `Après cela, ${root} : ${effect}.`,
	'calls-may-fail': (service, effect) =>
		`Les pods du Service ${service} ne sont pas visibles. Si aucun n’est prêt, ${effect}.`,
	'service-cut-off': (service, isLasting, effect) =>
		`Le Service ${service} ne sélectionne plus aucun pod prêt${isLasting ? '' : ' avant le démarrage des nouveaux'} : ${effect}.`,
	'calls-unanswered': 'les appels qui lui sont adressés échouent',
	'service-unserved': (service) => `le trafic externe vers le Service ${service} est perdu`,
	'dns-fails': 'la résolution de noms échoue dans tout le cluster, même pour les pods qui restent prêts',
	'api-unavailable': (names) => `l’API ${liste(names)} est indisponible, et la découverte des API échoue`,
	'webhooks-fail': (names) => `toute requête soumise au webhook ${liste(names)} est refusée`,
	'local-traffic-dropped': (service, nodes) =>
		`Le Service ${service} garde le trafic sur son nœud, et perd son dernier pod sur ${liste(nodes)} : le trafic y est perdu.`,
	'local-traffic-left': (id, nodes, service) =>
		`${id} ira sans doute sur ${liste(nodes)}, où le Service ${service}, qui garde le trafic sur son nœud, n’a aucun pod : tout appel vers lui y est perdu.`,
	'policy-on-evictions': (policy) => `La politique d’admission ${policy} s’applique aux évictions, et peut les refuser`,
	'policy-untried': (policy, id) =>
		`La politique d’admission ${policy} n’est pas antérieure aux pods de ${id}, et peut refuser leurs remplaçants`,
	'cause-webhook': [
		'Un webhook d’admission qui perd ses pods',
		'Répartissez-le sur plusieurs zones avec un budget, et excluez-en son propre namespace.',
	],
	'cause-cluster-dns': [
		'Le DNS du cluster tombe',
		'Prévoyez au moins deux réplicas, dans des zones différentes, avec un budget.',
	],
	'cause-api-service': [
		'Une API agrégée tombe',
		'Prévoyez au moins deux réplicas : la suppression des namespaces l’attend, et les autoscalers peuvent perdre leurs métriques.',
	],
	'cause-local-traffic': [
		'Du trafic local sans pod pour le recevoir',
		'Servez-le par un DaemonSet avec maxSurge, ou passez la politique de trafic à Cluster.',
	],
};
