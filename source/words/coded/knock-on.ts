import {accord, liste, listed} from '../grammar.ts';

const refused = {
	creation: 'new pods',
	own: 'new pods, its own replacement included',
	eviction: 'evictions',
	binding: 'to let pods be bound to a node',
	change: 'to let pods or nodes be changed',
};

const refuses: typeof refused = {
	creation: 'les nouveaux pods',
	own: 'les nouveaux pods, y compris son propre remplaçant',
	eviction: 'les évictions',
	binding: 'que les pods soient affectés à un nœud',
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
	'webhook-refuses': (root: string, webhook: string, what: keyof typeof refused) =>
		`${root}, whose webhook ${webhook} then refuses ${refused[what]}`,
	'webhook-on-evictions': (webhook: string) => `The webhook ${webhook} has a say in evictions, and may refuse them`,
	'webhook-may-refuse': (webhook: string, service: string, subject: string) =>
		`The webhook ${webhook} has no ready pod behind ${service}, and its match conditions or namespace labels decide whether it then refuses ${subject}`,
	'webhook-backend-unseen': (webhook: string, service: string) =>
		`The webhook ${webhook} refuses requests while ${service} has no ready pod, and what is behind that Service cannot be seen`,
	'facility-lost': (ids: string[], isLasting: boolean, effect: string) =>
		`${listed(ids)} ${isLasting ? 'is left with no ready pod' : 'has no ready pod for a time'}, so ${effect}.`,
	'dns-fails': 'name lookups fail across the cluster, even in pods that stay ready',
	'api-unavailable': (names: string[]) => `the API ${listed(names)} is unavailable, and discovery fails`,
	'webhooks-fail': (names: string[]) => `every request that goes to the webhook ${listed(names)} is refused`,
	'local-traffic-dropped': (service: string, nodes: string[]) =>
		`Service ${service} keeps traffic on its node, and loses its last pod on ${listed(nodes)}: traffic there is dropped.`,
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
	'webhook-refuses': (root, webhook, what) => `${root}, dont le webhook ${webhook} refuse alors ${refuses[what]}`,
	'webhook-on-evictions': (webhook) => `Le webhook ${webhook} est consulté sur les évictions, et peut les refuser`,
	'webhook-may-refuse': (webhook, service, subject) =>
		`Le webhook ${webhook} n’a aucun pod prêt derrière ${service}, et ses conditions ou les labels du namespace décident s’il refuse alors ${subject}`,
	'webhook-backend-unseen': (webhook, service) =>
		`Le webhook ${webhook} refuse les requêtes tant que ${service} n’a aucun pod prêt, et les pods de ce Service ne sont pas visibles`,
	'facility-lost': (ids, isLasting, effect) =>
		`${liste(ids)} ${isLasting ? 'reste sans aucun pod prêt' : 'n’a plus de pod prêt pendant un temps'} : ${effect}.`,
	'dns-fails': 'la résolution de noms échoue dans tout le cluster, même pour les pods qui restent prêts',
	'api-unavailable': (names) => `l’API ${liste(names)} est indisponible, et la découverte des API échoue`,
	'webhooks-fail': (names) => `toute requête soumise au webhook ${liste(names)} est refusée`,
	'local-traffic-dropped': (service, nodes) =>
		`Le Service ${service} garde le trafic sur son nœud, et perd son dernier pod sur ${liste(nodes)} : le trafic y est perdu.`,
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
