export const en = {
	'job-must-finish': (id: string, node: string) =>
		`${id} would not survive an eviction, or allows none: the roll waits for it to finish, and at --wait-limit leaves ${node} undone.`,
	'operator-must-release': (pod: string, node: string) =>
		`The roll cordons ${node} and waits for the operator of ${pod} to switch over or lift its budget. At --timeout it leaves the node undone.`,
};

export const fr: typeof en = {
	'job-must-finish': (id, node) =>
		`${id} ne survivrait pas à une éviction, ou n’en permet aucune : le déroulement attend sa fin et, passé --wait-limit, ne traite pas ${node}.`,
	'operator-must-release': (pod, node) =>
		`Le déroulement cordonne ${node} et attend que l’opérateur de ${pod} bascule ou lève son budget. Passé --timeout, il ne traite pas le nœud.`,
};
