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
};
