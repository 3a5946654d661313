import {accord, compte, liste, listed} from '../grammar.ts';

type Names = readonly string[];

export const en = {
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

	'not-undone': (change: string) => `${change}, which is not undone yet`,
	'object-still-terminating': (name: string) => `${name} is still terminating; Kubernetes will finish deleting it`,
	'held-by-dead-node': (name: string, pods: Names, nodes: Names) =>
		`${name} is still terminating, held by ${listed(pods)} on ${listed(nodes)}, which is not ready; it stays until that node comes back or is deleted`,
};

export const fr: typeof en = {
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

	'not-undone': (change) => `${change}, ce qui n’est pas encore annulé`,
	'object-still-terminating': (name) => `${name} est encore en cours de suppression ; Kubernetes la mènera à terme`,
	'held-by-dead-node': (name, pods, nodes) =>
		`${name} est encore en cours de suppression, retenu par ${liste(pods)} sur ${liste(nodes)}, qui ${accord(nodes.length, 'n’est pas prêt', 'ne sont pas prêts')} ; il restera jusqu’au retour ou à la suppression du nœud`,
};
