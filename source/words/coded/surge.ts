import {liste, listed} from '../grammar.ts';

type Names = readonly string[];

export const en = {
	'action-surge': (nodes: Names) => `Drain ${listed(nodes)} with --surge`,
	'field-bound': (field: string, value: number) => `given ${field} ${value}`,

	'surge-starting': 'its replacement is not ready yet',
	'surge-failing': (node: string, complaint: string) => `its replacement on ${node} ${complaint}`,
	'surge-no-place': (said: string) => `the extra pod has no place: ${said}`,
	'surge-pod-refused': (said: string) => `the extra pod is refused: ${said}`,
	'surge-rolling-out': 'its Deployment is in the middle of a rollout',
	'surge-refused': (said: string) => `the surge was refused: ${said}`,
	'surge-undone': (who: string, name: string, count: number) =>
		`${who || 'someone'} undid the surge, by setting ${name} to ${count}`,
	'surge-forgone': (workload: string, why: string) => `${workload} is evicted without a surge: ${why}`,
	'surge-holds': (pods: Names, why: string) => `The surge does not free ${listed(pods)}: ${why}`,

	'surge-waits': (pods: Names, why: string) => `${listed(pods)} waits for its surge: ${why}`,
	'surge-extra-pod': 'The extra pod',
	'surge-needs-rights': (rights: Names): [string, string] => [
		`To surge, this account must be allowed to patch ${rights.join(', ')}.`,
		'Nothing was changed. Rehearse it with --twin, or leave out --surge.',
	],

	surges: (counts: Names) => `Surged first, and restored afterwards: ${listed(counts, 12)}.`,
	'surge-counts': (workload: string, from: number, to: number, hasAutoscaler: boolean) =>
		`${workload} ${from} → ${to}${hasAutoscaler ? ' (with its HPA)' : ''}`,
	'surge-may-revert': (tool: string, workloads: Names) =>
		`${tool} may undo the surge of ${listed(workloads)} if it syncs meanwhile, and the old pod then stays`,
	'surge-caveat': (warning: string) => `${warning}.`,
	'fix-surge': (workloads: Names) => `Add --surge, to replace the pods of ${listed(workloads)} before they are evicted`,
	'cost-surge': 'an extra pod for each that moves, until it has',

	'surge-bar-recreate': 'its Recreate strategy says that two pods must never run at once',
	'surge-bar-disk': 'its disk serves one node at a time',
	'surge-bar-stateful': 'each pod of a StatefulSet has an identity of its own',
	'surge-bar-kind': 'only a Deployment can be',
	'surge-bar-owner': (kind: string, name: string) => `${kind} ${name} decides its count`,
	'surge-bar-operator': 'an operator decides its count',
	'surge-bar-autoscalers': 'several autoscalers compete for its count',
	'surge-bar-overlap': 'several budgets cover its pods, which no count can help',
	'surge-bar-budget': (budget: string) => `budget ${budget} would stay shut with one more pod`,
	'surge-bar-spread': 'it can spare a pod, and an extra one could leave its spread uneven',
	'surge-barred': (workload: string, why: string) => `${workload} is not surged: ${why}.`,
};

export const fr: typeof en = {
	'action-surge': (nodes) => `Drainer ${liste(nodes)} avec --surge`,
	'field-bound': (field, value) => `passé à ${field} ${value}`,

	'surge-starting': 'son remplaçant n’est pas encore prêt',
	'surge-failing': (node, complaint) => `son remplaçant sur ${node} ${complaint}`,
	'surge-no-place': (said) => `le pod supplémentaire n’a pas de place : ${said}`,
	'surge-pod-refused': (said) => `le pod supplémentaire est refusé : ${said}`,
	'surge-rolling-out': 'son Deployment est en pleine mise à jour',
	'surge-refused': (said) => `le renfort a été refusé : ${said}`,
	'surge-undone': (who, name, count) => `${who || 'quelqu’un'} a annulé le renfort en ramenant ${name} à ${count}`,
	'surge-forgone': (workload, why) => `${workload} est évincé sans renfort : ${why}`,
	'surge-holds': (pods, why) => `Le renfort ne libère pas ${liste(pods)} : ${why}`,

	'surge-waits': (pods, why) => `${liste(pods)} attend son renfort : ${why}`,
	'surge-extra-pod': 'Le pod supplémentaire',
	'surge-needs-rights': (rights) => [
		`Pour les renforts, ce compte doit avoir le droit patch sur ${rights.join(', ')}.`,
		'Rien n’a été modifié. Répétez avec --twin, ou retirez --surge.',
	],

	surges: (counts) => `Renforcés d’abord, puis rétablis : ${liste(counts, 12)}.`,
	'surge-counts': (workload, from, to, hasAutoscaler) =>
		`${workload} ${from} → ${to}${hasAutoscaler ? ' (avec son HPA)' : ''}`,
	'surge-may-revert': (tool, workloads) =>
		`${tool} peut annuler le renfort de ${liste(workloads)} s’il synchronise entre-temps, et l’ancien pod reste alors en place`,
	'surge-caveat': (warning) => `${warning}.`,
	'fix-surge': (workloads) => `Ajouter --surge, pour remplacer les pods de ${liste(workloads)} avant de les évincer`,
	'cost-surge': 'un pod de plus par pod déplacé, le temps du déplacement',

	'surge-bar-recreate': 'sa stratégie Recreate interdit que deux pods coexistent',
	'surge-bar-disk': 'son disque ne sert qu’un nœud à la fois',
	'surge-bar-stateful': 'chaque pod d’un StatefulSet a sa propre identité',
	'surge-bar-kind': 'seul un Deployment peut en recevoir',
	'surge-bar-owner': (kind, name) => `${kind} ${name} décide de son nombre de réplicas`,
	'surge-bar-operator': 'un opérateur décide de son nombre de réplicas',
	'surge-bar-autoscalers': 'plusieurs autoscalers se disputent son nombre de réplicas',
	'surge-bar-overlap': 'plusieurs budgets couvrent ses pods, et aucun nombre de réplicas n’y change rien',
	'surge-bar-budget': (budget) => `le budget ${budget} resterait fermé avec un pod de plus`,
	'surge-bar-spread': 'il peut se passer d’un pod, et un pod de plus pourrait déséquilibrer sa répartition',
	'surge-barred': (workload, why) => `${workload} ne reçoit pas de renfort : ${why}.`,
};
