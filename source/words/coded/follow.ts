import {counted} from '../grammar.ts';

type Names = readonly string[];

export const en = {
	'saw-exists': (name: string, isThere: boolean) => `${name} ${isThere ? 'exists' : 'does not exist'}`,
	'saw-other': (name: string) => `${name} has other settings`,
	'saw-replaced': (count: number, node: string) => `${counted(count, 'pod')} from ${node} placed elsewhere`,
	'step-unseen': 'This refusal leaves no trace in the cluster, so the step cannot be ticked.',
	'steps-unseen': (titles: Names) => `Skipped, or not seen to the end: ${titles.join('; ')}`,
	'follow-blind': (gap: string) => [
		`Following a handout needs to see the nodes and the namespaces: ${gap}`,
		'Use an account that may list them.',
	],
};

export const fr: typeof en = {
	'saw-exists': (name, isThere) => `${name} ${isThere ? 'existe' : 'n’existe pas'}`,
	'saw-other': (name) => `${name} a d’autres réglages`,
	'saw-replaced': (count, node) =>
		`${count} ${count > 1 ? 'pods de' : 'pod de'} ${node} ${count > 1 ? 'recréés' : 'recréé'} ailleurs`,
	'step-unseen': 'Ce refus ne laisse aucune trace dans le cluster : l’étape ne peut pas être cochée.',
	'steps-unseen': (titles) => `Sauté, ou non observé jusqu’au bout : ${titles.join(' ; ')}`,
	'follow-blind': (gap) => [
		`Pour suivre un support, il faut voir les nœuds et les namespaces : ${gap}`,
		'Utilisez un compte qui peut les lister.',
	],
};
