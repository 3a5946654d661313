import {accord, compte, counted, didYouMean, liste, listed, pasteable, vouliezVous} from '../grammar.ts';

type Names = readonly string[];

export const en = {
	'action-cordon': (nodes: Names) => `Cordon ${listed(nodes)}`,
	'action-uncordon': (nodes: Names) => `Uncordon ${listed(nodes)}`,
	'action-drain': (nodes: Names) => `Drain ${listed(nodes)}`,
	'action-outage': (nodes: Names) => `Stop ${listed(nodes)}`,
	'action-recover': (nodes: Names) => `Start ${listed(nodes)}`,
	'action-taint': (nodes: Names, edit: string) => `Taint ${listed(nodes)} ${edit}`,
	'action-label': (nodes: Names, edit: string) => `Label ${listed(nodes)} ${edit}`,
	'action-evict': (pod: string) => `Evict ${pod}`,
	'action-scale': (workload: string, replicas: number) => `Scale ${workload} to ${replicas}`,
	'action-apply': (names: Names) => `Apply ${listed(names)}`,
	'action-patch': (name: string) => `Patch ${name}`,
	'action-delete': (name: string) => `Delete ${name}`,
	'action-undo': (runs: number) => `Undo ${counted(runs, 'run')}`,

	'object-changed': (name: string, what: string) => `${name} ${what}`,
	'object-configured': 'configured',
	'object-patched': 'patched',
	'field-cordon': (isSet: boolean): string => (isSet ? 'cordoned' : 'uncordoned'),
	'field-power': (isOff: boolean): string => (isOff ? 'stopped' : 'started'),
	'field-created': (isSet: boolean): string => (isSet ? 'created' : 'deleted'),
	'field-taint': (isSet: boolean, taint: string) => `${isSet ? 'tainted' : 'untainted'} ${taint}`,
	'field-label': (key: string, value: string | undefined) =>
		value === undefined ? `unlabelled ${key}` : `labelled ${key}=${value}`,
	'field-note': (key: string, value: string | undefined) => `${value === undefined ? 'unmarked' : 'marked'} ${key}`,
	'field-replicas': (replicas: number) => `scaled to ${replicas}`,

	'no-node-named': (name: string, nearest: string | undefined) => [
		`There is no node named "${name}".`,
		didYouMean(nearest) ?? `"${pasteable('kubedrill status')}" lists the nodes.`,
	],
	'no-pod-to-evict': (pod: string) => `There is no pod ${pod}.`,
	'no-such-object': (name: string) => `There is no ${name}.`,
	'not-own-object': (name: string) => [
		`${name} was not created by this run, and a change to it could not be undone.`,
		`Try it with "${pasteable('kubedrill forecast apply')}", or make the change with kubectl.`,
	],
	'cannot-be-journalled': (kind: string) =>
		`Undo could not find this ${kind} again, so it can only be created in a scenario's own namespace.`,
	'cannot-scale': (workload: string, kind: string | undefined) => [
		kind ? `A ${kind} cannot be scaled.` : `There is no workload ${workload} to scale.`,
		'Deployments, StatefulSets, ReplicaSets and ReplicationControllers can be.',
	],
	'bad-replica-count': (replicas: number) => [
		`${replicas} is not a number of replicas.`,
		'Give a whole number, 0 or more.',
	],
	'drain-cannot-see-pods': (gap: string) => [
		`Not every pod can be seen (${gap}), so a drain could leave some behind.`,
		'Use an account that may list pods in all namespaces.',
	],

	'flag-overrides': (reason: string, flag: string) => `${reason} (${flag} overrides this)`,
	'pod-lost-daemonset': 'its DaemonSet no longer exists',
	'pod-is-agent': 'it is managed by a DaemonSet',
	'pod-has-local-data': 'its emptyDir data would be lost',
	'pod-is-bare': 'no controller would recreate it',
	'pod-is-mirror': 'it mirrors a static pod',
	'pod-overdue': 'it has been terminating for too long',
	'pod-still-terminating': 'it is still terminating',
	'pod-name-taken': 'another pod has taken its name',
	'pod-tolerates-cordon': (node: string) => `it came to ${node} during the drain, as it tolerates the cordon`,
	'pod-bound-past-cordon': (node: string) => `it came to ${node} during the drain, despite the cordon`,
	'uncordoned-under-drain': (node: string) => `someone uncordoned ${node}, so the drain stopped evicting there`,
	'budgets-cover-pod': (answer: string, budgets: Names) => `${answer} It is covered by ${budgets.join(' and ')}.`,
	'budget-has-no-spare': (name: string, needed: number, healthy: number) =>
		`The disruption budget ${name} needs ${needed} healthy pods and has ${healthy} currently`,
	'budget-allows-none': (name: string) => `The disruption budget ${name} allows no disruption currently`,
	'budget-unprocessed': (name: string) => `The disruption budget ${name} is still being processed by the server`,

	'change-overtaken': (name: string, what: string) => `${name} was ${what}, and someone else has changed that since`,
	'journal-unreadable': (names: Names) => [
		`The journal on ${listed(names)} is damaged, or comes from a later kubedrill.`,
		'Upgrade kubedrill, or read the undo.kubedrill.dev/ entry there and revert it with kubectl.',
	],
	'not-undone': (change: string) => `${change}, which is not undone yet`,
	'object-still-terminating': (name: string) => `${name} is still terminating; Kubernetes will finish deleting it`,
	'held-by-dead-node': (name: string, pods: Names, nodes: Names) =>
		`${name} is still terminating, held by ${listed(pods)} on ${listed(nodes)}, which is not ready; it stays until that node comes back or is deleted`,
};

export const fr: typeof en = {
	'action-cordon': (nodes) => `Cordonner ${liste(nodes)}`,
	'action-uncordon': (nodes) => `Décordonner ${liste(nodes)}`,
	'action-drain': (nodes) => `Drainer ${liste(nodes)}`,
	'action-outage': (nodes) => `Arrêter ${liste(nodes)}`,
	'action-recover': (nodes) => `Démarrer ${liste(nodes)}`,
	'action-taint': (nodes, edit) => `Appliquer le taint ${edit} à ${liste(nodes)}`,
	'action-label': (nodes, edit) => `Appliquer le label ${edit} à ${liste(nodes)}`,
	'action-evict': (pod) => `Évincer ${pod}`,
	'action-scale': (workload, replicas) => `Passer ${workload} à ${compte(replicas, 'réplica')}`,
	'action-apply': (names) => `Appliquer ${liste(names)}`,
	'action-patch': (name) => `Modifier ${name}`,
	'action-delete': (name) => `Supprimer ${name}`,
	'action-undo': (runs) => `Annuler ${compte(runs, 'exécution')}`,

	'object-changed': (name, what) => `${name} ${what}`,
	'object-configured': 'configuré',
	'object-patched': 'modifié',
	'field-cordon': (isSet) => (isSet ? 'cordonné' : 'décordonné'),
	'field-power': (isOff) => (isOff ? 'arrêté' : 'démarré'),
	'field-created': (isSet) => (isSet ? 'créé' : 'supprimé'),
	'field-taint': (isSet, taint) => `${isSet ? 'marqué' : 'libéré'} du taint ${taint}`,
	'field-label': (key, value) => (value === undefined ? `privé du label ${key}` : `doté du label ${key}=${value}`),
	'field-note': (key, value) => `${value === undefined ? 'privé' : 'doté'} de la note ${key}`,
	'field-replicas': (replicas) => `passé à ${compte(replicas, 'réplica')}`,

	'no-node-named': (name, nearest) => [
		`Aucun nœud ne s’appelle « ${name} ».`,
		vouliezVous(nearest) ?? `« ${pasteable('kubedrill status')} » affiche les nœuds.`,
	],
	'no-pod-to-evict': (pod) => `Le pod ${pod} n’existe pas.`,
	'no-such-object': (name) => `${name} n’existe pas.`,
	'not-own-object': (name) => [
		`${name} n’a pas été créé par cette exécution, et sa modification ne pourrait pas être annulée.`,
		`Essayez avec « ${pasteable('kubedrill forecast apply')} », ou faites la modification avec kubectl.`,
	],
	'cannot-be-journalled': (kind) =>
		`Une annulation ne retrouverait pas cet objet ${kind} : il ne peut être créé que dans le namespace d’un scénario.`,
	'cannot-scale': (workload, kind) => [
		kind ? `Un ${kind} ne se redimensionne pas.` : `Il n’y a pas de workload ${workload} à redimensionner.`,
		'Seuls les Deployments, StatefulSets, ReplicaSets et ReplicationControllers le permettent.',
	],
	'bad-replica-count': (replicas) => [
		`${replicas} n’est pas un nombre de réplicas.`,
		'Donnez un entier positif ou nul.',
	],
	'drain-cannot-see-pods': (gap) => [
		`Certains pods sont invisibles (${gap}) : un drain pourrait en oublier.`,
		'Utilisez un compte autorisé à lister les pods de tous les namespaces.',
	],

	'flag-overrides': (reason, flag) => `${reason} (${flag} passe outre)`,
	'pod-lost-daemonset': 'son DaemonSet n’existe plus',
	'pod-is-agent': 'il est géré par un DaemonSet',
	'pod-has-local-data': 'ses données emptyDir seraient perdues',
	'pod-is-bare': 'aucun contrôleur ne le recréerait',
	'pod-is-mirror': 'il est le miroir d’un pod statique',
	'pod-overdue': 'il est en cours d’arrêt depuis trop longtemps',
	'pod-still-terminating': 'il est encore en cours d’arrêt',
	'pod-name-taken': 'un autre pod a pris son nom',
	'pod-tolerates-cordon': (node) => `il est arrivé sur ${node} pendant le drain, car il tolère le cordon`,
	'pod-bound-past-cordon': (node) => `il est arrivé sur ${node} pendant le drain, malgré le cordon`,
	'uncordoned-under-drain': (node) => `quelqu’un a décordonné ${node} : le drain a cessé d’y évincer`,
	'budgets-cover-pod': (answer, budgets) => `${answer} Il est couvert par ${liste(budgets)}.`,
	'budget-has-no-spare': (name, needed, healthy) =>
		`Le budget de perturbation ${name} exige ${compte(needed, 'pod sain', 'pods sains')} et en compte ${healthy} pour l’instant`,
	'budget-allows-none': (name) => `Le budget de perturbation ${name} n’autorise aucune éviction pour l’instant`,
	'budget-unprocessed': (name) => `Le budget de perturbation ${name} est encore en cours de traitement par le serveur`,

	'change-overtaken': (name, what) => `${name} avait été ${what}, et quelqu’un d’autre y a touché depuis`,
	'journal-unreadable': (names) => [
		`Le journal de ${liste(names)} est endommagé, ou vient d’un kubedrill plus récent.`,
		'Mettez kubedrill à jour, ou lisez-y l’entrée undo.kubedrill.dev/ et annulez-la avec kubectl.',
	],
	'not-undone': (change) => `${change}, ce qui n’est pas encore annulé`,
	'object-still-terminating': (name) => `${name} est encore en cours de suppression ; Kubernetes la mènera à terme`,
	'held-by-dead-node': (name, pods, nodes) =>
		`${name} est encore en cours de suppression, retenu par ${liste(pods)} sur ${liste(nodes)}, qui ${accord(nodes.length, 'n’est pas prêt', 'ne sont pas prêts')} ; il restera jusqu’au retour ou à la suppression du nœud`,
};
