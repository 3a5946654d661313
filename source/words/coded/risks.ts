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
};
