import {accord, liste, listed, pasteable} from '../grammar.ts';

export const en = {
	'left-zones': (id: string, zones: string[]) =>
		`${id} has no pod in ${zones.length === 1 ? 'zone' : 'zones'} ${listed(zones)}.`,
	'piled-on-node': (id: string, count: number, all: number, node: string) =>
		`${id} has ${count} of its ${all} pods on ${node}.`,
	'not-steering': (reason: string) => `The nodes still to come could not be tainted, so pods may move twice: ${reason}`,
	'steering-left': (taint: string, nodes: string[], run: string, reason: string) =>
		`The taint ${taint} may still be on ${listed(nodes)}, and "${pasteable(`kubedrill undo --run ${run}`)}" removes it: ${reason}`,
	'workers-before-control-plane': (nodes: string[]) =>
		`Workers go before the control plane's ${listed(nodes)}. A kubelet must not be newer than an API server.`,
	'finding-command': 'Looking for the flags that place more nodes',
};

export const fr: typeof en = {
	'left-zones': (id, zones) =>
		`${id} n’a aucun pod dans ${accord(zones.length, 'la zone', 'les zones')} ${liste(zones)}.`,
	'piled-on-node': (id, count, all, node) => `${id} a ${count} de ses ${all} pods sur ${node}.`,
	'not-steering': (reason) =>
		`Le taint n’a pas pu être posé sur les nœuds restants ; des pods risquent d’être déplacés deux fois : ${reason}`,
	'steering-left': (taint, nodes, run, reason) =>
		`Le taint ${taint} est peut-être encore sur ${liste(nodes)} ; « ${pasteable(`kubedrill undo --run ${run}`)} » le retire : ${reason}`,
	'workers-before-control-plane': (nodes) =>
		`Des workers passent avant le plan de contrôle (${liste(nodes)}). Un kubelet ne doit pas être plus récent qu’un serveur d’API.`,
	'finding-command': 'Recherche des options qui placent plus de nœuds',
};
