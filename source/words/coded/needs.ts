import {liste, listed} from '../grammar.ts';

export const en = {
	'host-data-left': (pods: string[], paths: string[], nodes: string[]) =>
		`The hostPath data of ${listed(pods, 3)} (${listed(paths, 3)}) stays behind on ${listed(nodes, 3)}.`,
	'unless-shared': (text: string) => `${text} That is no loss if the nodes share the path.`,
	'pod-security-refuses': (namespace: string, level: string, id: string, checks: string[]) =>
		`namespace ${namespace} enforces the ${level} Pod Security level, which refuses new pods of ${id} (${listed(checks)})`,
	'security-may-be-mended': (id: string, level: string) =>
		`The template of ${id} falls short of the ${level} Pod Security level that its pods meet: a webhook may mend new ones`,
	'reference-refuses': (kind: string, key: string, id: string) =>
		`${kind} ${key} does not exist, so new pods of ${id} are refused`,
	'reference-holds': (kind: string, key: string, id: string) =>
		`${kind} ${key} does not exist, so new pods of ${id} never start`,
	'system-by-luck': (id: string, node: string) =>
		`Nothing keeps new pods of ${id} off ${node}, which has another operating system: select one with kubernetes.io/os`,
	'pod-group': (id: string, group: string) => `${id} is scheduled as part of the group ${group}, which is not modelled`,
	'cause-host-data': [
		'Data left on a node',
		'Keep it on a PersistentVolume that can follow the pod, or mount the hostPath read-only if nothing is written.',
	],
	'cause-pod-security': [
		'Refused by Pod Security',
		'Mend the security context or lower the level of the namespace, unless the API server exempts it.',
	],
	'cause-missing-reference': [
		'A missing object that pods need',
		'Create it again, or take it out of the pod template.',
	],
};

export const fr: typeof en = {
	'host-data-left': (pods, paths, nodes) =>
		`Les données hostPath de ${liste(pods, 3)} (${liste(paths, 3)}) restent sur ${liste(nodes, 3)}.`,
	'unless-shared': (text) => `${text} Rien n’est perdu si les nœuds partagent ce chemin.`,
	'pod-security-refuses': (namespace, level, id, checks) =>
		`le namespace ${namespace} impose le niveau Pod Security ${level}, qui refuse les nouveaux pods de ${id} (${liste(checks)})`,
	'security-may-be-mended': (id, level) =>
		`Le modèle de ${id} n’atteint pas le niveau Pod Security ${level}, que ses pods respectent : un webhook corrige peut-être les nouveaux`,
	'reference-refuses': (kind, key, id) => `${kind} ${key} n’existe pas, donc les nouveaux pods de ${id} sont refusés`,
	'reference-holds': (kind, key, id) =>
		`${kind} ${key} n’existe pas, donc les nouveaux pods de ${id} ne démarrent jamais`,
	'system-by-luck': (id, node) =>
		`Rien n’écarte les nouveaux pods de ${id} de ${node}, qui a un autre système d’exploitation : choisissez-en un avec kubernetes.io/os`,
	'pod-group': (id, group) => `${id} est placé avec le groupe ${group}, ce qui n’est pas modélisé`,
	'cause-host-data': [
		'Des données laissées sur un nœud',
		'Placez-les sur un PersistentVolume qui peut suivre le pod, ou montez le hostPath en lecture seule si rien n’y est écrit.',
	],
	'cause-pod-security': [
		'Un refus de Pod Security',
		'Corrigez le contexte de sécurité ou abaissez le niveau du namespace, sauf si le serveur d’API l’exempte.',
	],
	'cause-missing-reference': [
		'Un objet manquant dont les pods ont besoin',
		'Recréez-le, ou retirez-le du modèle de pod.',
	],
};
