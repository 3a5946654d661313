import {duration, duree, liste, listed} from '../grammar.ts';

export const en = {
	'job-must-finish': (id: string, nodes: readonly string[]) =>
		`${id} cannot be evicted safely, so the roll waits for it to finish. At --wait-limit it leaves the node undone (${listed(nodes)}).`,
	'operator-must-release': (id: string, nodes: readonly string[]) =>
		`The roll cordons, then waits for the operator of ${id} to switch over or lift its budget. At --timeout it leaves the node undone (${listed(nodes)}).`,
	'job-still-runs': (pod: string) => `Job pod ${pod} is still running`,
	'pod-asks-to-stay': (pod: string, annotation: string) => `${pod} is annotated ${annotation}`,
	'wait-is-over': (pod: string, limit: number) => `${pod} is to be evicted, as the wait of ${duration(limit)} is over`,
	'job-outlasted-wait': (id: string, limit: number) =>
		`${id} is still running after ${duration(limit)}, and cannot be evicted safely. Nothing was evicted from its node. Give it longer with --wait-limit.`,
	'awaiting-switchover': (pod: string, timeout?: number) =>
		`waiting ${timeout ? `up to ${duration(timeout)} ` : ''}for the operator of ${pod} to switch over`,
	'never-released': (reason: string, timeout?: number) =>
		`its operator neither switched over nor lifted the budget${timeout ? ` within ${duration(timeout)}` : ''}. ${reason}`,
	'job-end-simulated': (pod: string) => `simulated: ${pod} is taken to finish now`,
	'release-simulated': (pod: string) => `simulated: the operator of ${pod} is taken to let it go now`,
};

export const fr: typeof en = {
	'job-must-finish': (id, nodes) =>
		`${id} ne peut pas être évincé sans dommage : le plan attend donc sa fin. Passé --wait-limit, il ne traite pas le nœud (${liste(nodes)}).`,
	'operator-must-release': (id, nodes) =>
		`Le plan cordonne, puis attend que l’opérateur de ${id} bascule ou lève son budget. Passé --timeout, il ne traite pas le nœud (${liste(nodes)}).`,
	'job-still-runs': (pod) => `le pod de Job ${pod} est toujours en cours`,
	'pod-asks-to-stay': (pod, annotation) => `${pod} porte l’annotation ${annotation}`,
	'wait-is-over': (pod, limit) => `${pod} va être évincé, car l’attente de ${duree(limit)} est écoulée`,
	'job-outlasted-wait': (id, limit) =>
		`${id} est toujours en cours après ${duree(limit)}, et ne peut pas être évincé sans dommage. Rien n’a été évincé de son nœud. Laissez-lui plus de temps avec --wait-limit.`,
	'awaiting-switchover': (pod, timeout) =>
		`en attente de la bascule de ${pod} par son opérateur${timeout ? `, pendant ${duree(timeout)} au plus` : ''}`,
	'never-released': (reason, timeout) =>
		`son opérateur n’a ni basculé ni levé le budget${timeout ? ` en ${duree(timeout)}` : ''}. ${reason}`,
	'job-end-simulated': (pod) => `simulation : ${pod} est supposé se terminer maintenant`,
	'release-simulated': (pod) => `simulation : l’opérateur de ${pod} est supposé le libérer maintenant`,
};
