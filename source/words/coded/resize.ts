export const en = {
	'losing-nodes': 'Losing each node',
	'trying-counts': 'Looking for the smallest counts',
	'not-a-node-count': (text: string, most: number) => `"${text}" is not a count of nodes from 0 to ${most}.`,
	'not-a-machine-size': (resource: string, text: string, example: string) =>
		`"${text}" is not a machine’s ${resource}, such as ${example}.`,
};

export const fr: typeof en = {
	'losing-nodes': 'Perte de chaque nœud',
	'trying-counts': 'Recherche des plus petites tailles',
	'not-a-node-count': (text, most) => `« ${text} » n’est pas un nombre de nœuds entre 0 et ${most}.`,
	'not-a-machine-size': (resource, text, example) =>
		`« ${text} » ne convient pas pour une machine (${resource}), qui a par exemple ${example}.`,
};
