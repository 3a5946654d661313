// A pool's resize, as a command, a form and an answer.
import {accord, compte, counted, liste, listed} from '../grammar.ts';
import {inLanguage} from '../language.ts';

const en = {
	flags: {
		nodes: 'resize: how many nodes the pool is to have',
		cpu: 'resize: the cores of each new machine, which replace all the old ones',
		memory: 'resize: its memory, as in 64Gi',
		maxPods: 'resize: the most pods that it takes',
	},
	rows: {nodes: 'Nodes', cpu: 'CPU', memory: 'Memory', maxPods: 'Most pods'},
	sameMachines: 'Leave empty to keep the machines as they are',
	formTitle: (pool: string, count: number) => `Resize ${pool} (${counted(count, 'node')})`,
	resizing: 'Resizing on a copy',
	noCount: '--nodes is missing.',
	noPool: 'Choose the pool with -l, by its name or by a selector.',
	pools: (names: string[]) => (names.length > 0 ? `The pools are ${listed(names, 10)}.` : 'No node names a pool.'),
	title: (pool: string, from: number, to: number, size: string) =>
		`Resize ${pool} from ${from} to ${counted(to, 'node')}${size && ` of ${size}`}`,
	adds: (count: number, room: string) => `Adds ${counted(count, 'node')}, each with room for ${room}.`,
	removes: (names: readonly string[]) =>
		`Drains and removes ${listed(names, 10)}${names.length > 1 ? ', one at a time' : ''}.`,
	unchanged: 'No node is added or removed.',
	afterwards: 'Afterwards',
	asIfLetGo: 'Afterwards, if the blocked pods were let go',
	atMaximum: (count: number) => `With ${counted(count, 'HPA')} at ${count === 1 ? 'its' : 'their'} maximum`,
	noAutoscaler: 'No HPA can add pods to this pool.',
	fits: 'Every pod has a node.',
	overflows: (pods: number) => `${counted(pods, 'pod')} ${pods === 1 ? 'has' : 'have'} no node.`,
	headroomColumns: ['Zone', 'Nodes', 'Free CPU', 'Free memory', 'Free pod slots'],
	share: (free: string, total: string, percent: number) => `${free} of ${total} (${percent}%)`,
	survives: {
		node: 'It survives losing any node: the pods find room.',
		zone: 'It survives losing any zone: the pods find room.',
	},
	fails: {
		node: (names: readonly string[], of: number, pods: number) =>
			`It does not survive losing a node (${names.length} of ${of}: ${listed(names, 3)}). Up to ${counted(pods, 'pod')} would have no node.`,
		zone: (names: readonly string[], of: number, pods: number) =>
			`It does not survive losing a zone (${names.length} of ${of}: ${listed(names, 3)}). Up to ${counted(pods, 'pod')} would have no node.`,
	},
	atAnySize: (workloads: string[]) =>
		`All but those of ${listed(workloads)}: their rules or volumes leave them no other node, at any size.`,
	alsoAtAnySize: (workloads: string[]) =>
		`So too for ${listed(workloads)}, at any size: their rules or volumes leave them no other node.`,
	otherHarm: (verdict: string, causes: string[]) => `Such a loss is ${verdict} all the same: ${listed(causes)}.`,
	smallest: 'The fewest nodes with which',
	countColumns: ['', 'Now', 'HPAs at maximum'],
	aims: {
		safe: 'the resize is safe',
		fits: 'every pod has a node',
		survivesNode: 'it survives losing a node',
		survivesZone: 'it survives losing a node or a zone',
	},
	none: (most: number) => `none up to ${most}`,
	notSought: 'not looked for',
};

const fr: typeof en = {
	flags: {
		nodes: 'resize : le nombre de nœuds que doit avoir le pool',
		cpu: 'resize : les cœurs de chaque nouvelle machine, qui remplacent toutes les anciennes',
		memory: 'resize : sa mémoire, par exemple 64Gi',
		maxPods: 'resize : le nombre maximal de pods qu’elle accepte',
	},
	rows: {nodes: 'Nœuds', cpu: 'CPU', memory: 'Mémoire', maxPods: 'Pods au plus'},
	sameMachines: 'Laissez vide pour garder les mêmes machines',
	formTitle: (pool, count) => `Redimensionner ${pool} (${compte(count, 'nœud')})`,
	resizing: 'Redimensionnement sur une copie',
	noCount: 'Il manque --nodes.',
	noPool: 'Choisissez le pool avec -l, par son nom ou par un sélecteur.',
	pools: (names) => (names.length > 0 ? `Pools du cluster : ${liste(names, 10)}.` : 'Aucun nœud n’indique de pool.'),
	title: (pool, from, to, size) => `Passage de ${pool} de ${from} à ${compte(to, 'nœud')}${size && ` de ${size}`}`,
	adds: (count, room) => `Ajoute ${compte(count, 'nœud')}, offrant chacun ${room}.`,
	removes: (names) => `Draine et retire ${liste(names, 10)}${names.length > 1 ? ', un par un' : ''}.`,
	unchanged: 'Aucun nœud n’est ajouté ni retiré.',
	afterwards: 'Ensuite',
	asIfLetGo: 'Ensuite, si les pods bloqués pouvaient partir',
	atMaximum: (count) => `Avec ${count} HPA au maximum`,
	noAutoscaler: 'Aucun HPA ne peut ajouter de pods à ce pool.',
	fits: 'Chaque pod a un nœud.',
	overflows: (pods) => `${compte(pods, 'pod')} ${accord(pods, 'n’a', 'n’ont')} pas de nœud.`,
	headroomColumns: ['Zone', 'Nœuds', 'CPU libre', 'Mémoire libre', 'Places libres'],
	share: (free, total, percent) => `${free} sur ${total} (${percent} %)`.replaceAll('.', ','),
	survives: {
		node: 'Il survit à la perte de n’importe quel nœud : les pods trouvent de la place.',
		zone: 'Il survit à la perte de n’importe quelle zone : les pods trouvent de la place.',
	},
	fails: {
		node: (names, of, pods) =>
			`Il ne survit pas à la perte d’un nœud (${names.length} sur ${of} : ${liste(names, 3)}). Jusqu’à ${compte(pods, 'pod')} sans nœud.`,
		zone: (names, of, pods) =>
			`Il ne survit pas à la perte d’une zone (${names.length} sur ${of} : ${liste(names, 3)}). Jusqu’à ${compte(pods, 'pod')} sans nœud.`,
	},
	atAnySize: (workloads) =>
		`Sauf ceux de ${liste(workloads)} : leurs règles ou leurs volumes ne leur laissent aucun autre nœud, quelle que soit la taille.`,
	alsoAtAnySize: (workloads) =>
		`De même pour ${liste(workloads)}, quelle que soit la taille : leurs règles ou leurs volumes ne leur laissent aucun autre nœud.`,
	otherHarm: (verdict, causes) => `Le verdict d’une telle perte reste « ${verdict} » : ${liste(causes)}.`,
	smallest: 'Le plus petit nombre de nœuds pour que',
	countColumns: ['', 'Maintenant', 'HPA au maximum'],
	aims: {
		safe: 'le redimensionnement soit sûr',
		fits: 'chaque pod ait un nœud',
		survivesNode: 'il survive à la perte d’un nœud',
		survivesZone: 'il survive à la perte d’un nœud ou d’une zone',
	},
	none: (most) => `aucun jusqu’à ${most}`,
	notSought: 'non cherché',
};

export const words = inLanguage(en, fr);
