import {accord, compte, liste, listed} from '../grammar.ts';

type Names = readonly string[];

export const en = {
	'not-confirmed': 'Not confirmed. Nothing was changed.',
	'went-as-forecast': 'went as forecast',
	'read-only': ['Refused, because --readonly allows no change.', 'Rehearse it with --twin.'],
	'nobody-to-ask': (context: string, server: string) => [
		`A change on context ${context} (${server}) needs a confirmation, and there is no terminal to ask on. Nothing was changed.`,
		'Add --yes to go ahead, or --twin to rehearse on a copy.',
	],
	'hazards-refused': (hazards: Names) => [
		`Refused, since a plain yes does not cover this: ${hazards.join(' ')}`,
		'Rehearse it on a copy with --twin, or accept the harm with --accept-hazards.',
	],
	'hazard-agent': (pods: Names) => `${listed(pods)} is the node's DaemonSet agent.`,
	'hazard-bare-pod': (pods: Names) => `${listed(pods)} would be lost for good: no controller would recreate it.`,
	'hazard-local-data': (pods: Names) => `${listed(pods)} would lose its emptyDir data.`,
	'hazard-unknown-owner': (pods: Names, kind: string) =>
		`${listed(pods)} may be lost: what its ${kind} would do is unknown.`,
	'hazard-no-ready-pod': (pods: Names) => `${listed(pods)} would leave its workload with no ready pod.`,
	'hazard-broken-budget': (pods: Names) =>
		`${listed(pods)} would break its disruption budget, which a NoExecute taint ignores.`,
	'hazard-unseen': (kind: string, nodes: Names) =>
		`Not every ${kind} can be seen, so the taint may do harm on ${listed(nodes)} that is not listed here.`,
	'undo-not-forecast': (reason: string) => `This undo could not be forecast: ${reason}`,
	'differs-stayed': (pod: string, reason: string) => `${pod} was expected to leave, and did not: ${reason}`,
	'differs-left': (pod: string, node: string) => `${pod} was expected to stay, and left ${node}.`,
	'differs-pending': (pod: string) => `The replacement of ${pod} is Pending, which was not expected.`,
	'differs-placed': (pod: string, node: string) =>
		`${pod} was not expected to find a place, and its replacement is on ${node}.`,
	'differs-preempted': (pods: Names) => `Preempted unexpectedly: ${listed(pods)}.`,
	'differs-lowest': (workload: string, ready: number, expected: number) =>
		`${workload} fell to ${ready} ready, below the ${expected} expected.`,
	'differs-final': (workload: string, ready: number, expected: number) =>
		`${workload} has ${ready} ready, and was expected to end with ${expected}.`,
	'differs-unsettled': (pods: Names) => `The wait ran out before ${listed(pods)} had a ready replacement.`,
};

export const fr: typeof en = {
	'not-confirmed': 'Non confirmé. Rien n’a été modifié.',
	'went-as-forecast': 'conforme à la prévision',
	'read-only': ['Refusé : --readonly interdit toute modification.', 'Répétez l’opération avec --twin.'],
	'nobody-to-ask': (context, server) => [
		`Une modification du contexte ${context} (${server}) demande une confirmation, et il n’y a pas de terminal pour la donner. Rien n’a été modifié.`,
		'Ajoutez --yes pour continuer, ou --twin pour répéter sur une copie.',
	],
	'hazards-refused': (hazards) => [
		`Refusé, car un simple oui ne couvre pas ceci : ${hazards.join(' ')}`,
		'Répétez l’opération sur une copie avec --twin, ou acceptez le danger avec --accept-hazards.',
	],
	'hazard-agent': (pods) =>
		`${liste(pods)} ${accord(pods.length, 'est l’agent DaemonSet du nœud', 'sont les agents DaemonSet des nœuds')}.`,
	'hazard-bare-pod': (pods) => `Perte définitive de ${liste(pods)}, qu’aucun contrôleur ne recréerait.`,
	'hazard-local-data': (pods) => `Les données emptyDir de ${liste(pods)} seraient perdues.`,
	'hazard-unknown-owner': (pods, kind) =>
		`Perte possible de ${liste(pods)} : on ignore ce que ferait le contrôleur ${kind}.`,
	'hazard-no-ready-pod': (pods) => `Sans ${liste(pods)}, le workload n’aurait plus aucun pod prêt.`,
	'hazard-broken-budget': (pods) =>
		`Le départ de ${liste(pods)} violerait un budget de perturbation, dont un taint NoExecute ne tient pas compte.`,
	'hazard-unseen': (kind, nodes) =>
		`Certains objets ${kind} sont invisibles : le taint peut causer sur ${liste(nodes)} des dégâts qui ne figurent pas ici.`,
	'undo-not-forecast': (reason) => `Cette annulation n’a pas pu être prévue : ${reason}`,
	'differs-stayed': (pod, reason) => `${pod} devait partir, et il est resté : ${reason}`,
	'differs-left': (pod, node) => `${pod} devait rester, et il a quitté ${node}.`,
	'differs-pending': (pod) => `Le remplaçant de ${pod} est Pending, ce qui n’était pas prévu.`,
	'differs-placed': (pod, node) => `${pod} ne devait pas trouver de place, et son remplaçant est sur ${node}.`,
	'differs-preempted': (pods) => `Préemption imprévue de ${liste(pods)}.`,
	'differs-lowest': (workload, ready, expected) =>
		`${workload} est tombé à ${compte(ready, 'pod prêt', 'pods prêts')}, pour un minimum prévu de ${expected}.`,
	'differs-final': (workload, ready, expected) =>
		`${workload} a ${compte(ready, 'pod prêt', 'pods prêts')}, et devait finir à ${expected}.`,
	'differs-unsettled': (pods) => `L’attente a expiré sans remplaçant prêt pour ${liste(pods)}.`,
};
