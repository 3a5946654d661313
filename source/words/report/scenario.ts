import {accord, compte, counted, liste, listed, pasteable} from '../grammar.ts';
import {inLanguage} from '../language.ts';

const en = {
	run: (title: string) => `Run "${title}"`,
	creates: (namespace: string) => `Creates the namespace ${namespace}, and priority classes named after it.`,
	goesFurther: 'This step goes further than the rehearsal did.',
	doubt: (step: number, text: string) => `A rehearsal on a copy failed at step ${step}: ${text}`,
	stays: () => `Its changes stay until "${pasteable('kubedrill undo')}".`,
	isUndone: 'Its changes are undone at the end.',
	will: (changes: string[]) => `It will: ${listed(changes, 12)}.`,
	hits: (pods: string[]) => `It hits ${counted(pods.length, 'pod')} that it did not create: ${listed(pods, 30)}.`,
	noWayBack: 'Evictions and deletions cannot be undone, and pods do not move back.',
	hitsNone: 'It hits no pod but its own.',
	notModelled: (texts: string[]) => `Not modelled: ${listed(texts, 3)}`,

	results: {
		pending: 'pending',
		running: 'running',
		passed: 'passed',
		failed: 'failed',
		skipped: 'skipped',
		refused: 'refused',
		interrupted: 'interrupted',
	},
	seconds: (count: number) => `${count}s`,
	ended: (name: string, result: string, time: string, why?: string) =>
		`${name} ${result} in ${time}${why ? `: ${why}` : ''}`,
	suffered: (name: string, moved: number, lowest: string, [atZero, recovery]: string[]) =>
		`${name}: ${counted(moved, 'pod')} moved, lowest ${lowest} ready, ${atZero} at zero, ${recovery}`,
	recovered: (time: string) => `recovered in ${time}`,
	notRecovered: 'not recovered',
	left: 'Left in the cluster:',
	removal: (command: string) => `To remove it: ${command}`,
	wholeRun: 'The run',

	outcome: ['Outcome', 'Fact', 'Value'],
	facts: ['Scenario', 'Result', 'Reason', 'Cluster', 'Run', 'Took', 'Reported', 'Left in the cluster', 'To remove it'],
	identity: (id: string, namespace: string, seed: number) => `${id}, in namespace ${namespace}, seed ${seed}`,
	modes: {live: 'live', simulated: 'simulated', replay: 'replay'},
	nothing: 'nothing',
	workloads: ['Workloads', 'Workload', 'Pods moved', 'Lowest ready', 'Time at zero', 'Time to recover'],
	invariants: ['Invariants', 'Invariant', 'Result', 'Last seen'],
	steps: ['Steps', 'Step', 'Title', 'Result', 'Took', 'Output'],
	checkpoints: ['Checkpoints', 'Step', 'Checkpoint', 'Result', 'Saw'],
	commands: 'Commands',
};

const fr: typeof en = {
	run: (title) => `Lancer « ${title} »`,
	creates: (namespace) => `Crée le namespace ${namespace}, et des classes de priorité à son nom.`,
	goesFurther: 'Cette étape va plus loin que la répétition.',
	doubt: (step, text) => `Une répétition sur une copie a échoué à l’étape ${step} : ${text}`,
	stays: () => `Ses modifications restent jusqu’à « ${pasteable('kubedrill undo')} ».`,
	isUndone: 'Ses modifications sont annulées à la fin.',
	will: (changes) => `Au programme : ${liste(changes, 12)}.`,
	hits: (pods) =>
		`Le scénario touche ${compte(pods.length, 'pod')} qu’il n’a pas ${accord(pods.length, 'créé')} : ${liste(pods, 30)}.`,
	noWayBack: 'Évictions et suppressions ne s’annulent pas, et les pods ne reviennent pas à leur place.',
	hitsNone: 'Le scénario ne touche que ses propres pods.',
	notModelled: (texts) => `Non modélisé : ${liste(texts, 3)}`,

	results: {
		pending: 'à venir',
		running: 'en cours',
		passed: 'réussi',
		failed: 'échoué',
		skipped: 'ignoré',
		refused: 'refusé',
		interrupted: 'interrompu',
	},
	seconds: (count) => `${String(count).replace('.', ',')} s`,
	ended: (name, result, time, why) => `${name} ${result} en ${time}${why ? ` : ${why}` : ''}`,
	suffered: (name, moved, lowest, [atZero, recovery]) =>
		`${name} : ${compte(moved, 'pod déplacé', 'pods déplacés')}, ${lowest} prêts au plus bas, ${atZero} à zéro, ${recovery}`,
	recovered: (time) => `rétabli en ${time}`,
	notRecovered: 'non rétabli',
	left: 'Reste dans le cluster :',
	removal: (command) => `Pour le retirer : ${command}`,
	wholeRun: 'L’exécution',

	outcome: ['Bilan', 'Élément', 'Valeur'],
	facts: [
		'Scénario',
		'Résultat',
		'Motif',
		'Cluster',
		'Exécution',
		'Durée',
		'Date du rapport',
		'Reste dans le cluster',
		'Pour le retirer',
	],
	identity: (id, namespace, seed) => `${id}, dans le namespace ${namespace}, graine ${seed}`,
	modes: {live: 'réel', simulated: 'simulé', replay: 'relecture'},
	nothing: 'rien',
	workloads: ['Workloads', 'Workload', 'Pods déplacés', 'Prêts au plus bas', 'Temps à zéro', 'Rétabli en'],
	invariants: ['Invariants', 'Invariant', 'Résultat', 'Dernière observation'],
	steps: ['Étapes', 'Étape', 'Titre', 'Résultat', 'Durée', 'Sortie'],
	checkpoints: ['Points de contrôle', 'Étape', 'Point de contrôle', 'Résultat', 'Observé'],
	commands: 'Commandes',
};

export const words = inLanguage(en, fr);
