import {accord, compte, counted, liste, listed, pasteable} from '../grammar.ts';

type Names = readonly string[];

const elsewhere = 'Free some nodes, or run it with --demo.';
const waitForOthers = () => `Wait for other runs to end; "${pasteable('kubedrill undo --list')}" shows them.`;

export const en = {
	// Titles that the author left out are made of the file's own words.
	'title-tidy': 'Tidy up',
	'title-action': (action: string, gist: string) => `${action} ${gist}`,
	'title-claim': (subject: string, checks: string) => `${subject || 'all'}: ${checks}`,
	'title-checks': (checks: Names) => checks.join(', '),
	'title-check': (field: string, value: string) => `${field} ${value}`.trimEnd(),

	'saw-all': (parts: Names) => parts.join('; '),
	'saw-about': (name: string, text: string) => `${name}: ${text}`,
	'saw-each': (values: Names) => listed(values) || 'no pods',
	'saw-pods': (count: number) => counted(count, 'pod'),
	'saw-ready': (count: number) => `${count} ready`,
	'saw-pending': (count: number) => `${count} Pending`,
	'saw-terminating': (count: number) => `${count} terminating`,
	'saw-restarts': (count: number) => counted(count, 'restart'),
	'saw-places': (places: Names) => listed(places) || 'none placed',
	'saw-place': (count: number, place?: string) => `${count} on ${place ?? 'no domain'}`,
	'saw-beside': (these: string, those: string) => `${these}, beside ${those}`,
	'saw-no-reason': 'nothing is held back',
	'saw-moves': (count: number, how: Names) => `${count} moved${count > 0 ? ` (${listed(how, 2)})` : ''}`,
	'saw-move': (cause: string, seconds: string) => `${cause} after ${seconds}s`,
	'saw-nominated': (nodes: Names) => (nodes.length > 0 ? `nominated to ${listed(nodes)}` : 'not nominated'),
	'saw-pod-status': (pod: string, status: string) => `${pod} is ${status}`,
	'saw-pod-unready': (pod: string, node: string) => `${pod} is not ready on ${node}`,
	'saw-pod-pending': (pod: string, why?: string) => `${pod} is Pending: ${why ?? 'new'}`,
	'saw-unobserved': (workload: string) => `no controller has seen ${workload}`,
	'saw-rollout': (ready: number, all: number, old: number) => `${ready} of ${all} up to date and ready, ${old} old`,
	'saw-no-node': 'no such node',
	'saw-no-label': (key: string) => `no label ${key}`,
	'saw-taints': (taints: Names) => taints.join(', ') || 'no taint',
	'saw-no-budget': 'no such budget',
	'saw-stale-budget': 'the budget is not processed yet',
	'saw-budget': (allowed: number, healthy: number, needed: number) =>
		`${counted(allowed, 'disruption')} allowed; ${healthy} healthy, ${needed} needed`,

	'unfit-cordoned': (node: string) => `${node} is cordoned`,
	'unfit-tainted': (node: string, taint: string) => `${node} has the taint ${taint}`,
	'unfit-unready': (node: string) => `${node} is not ready`,
	'unfit-full': (node: string, pods: number, short: string) =>
		`${node} has no room for ${counted(pods, 'small pod')} (${short})`,
	'unfit-twice': (node: string) => `${node} is named twice`,
	'unfit-in-use': (node: string, id: string, title: string, owner: string) =>
		`${node} is in use by run ${id} (${title}, ${owner})`,
	'unfit-taken': (node: string) => `${node} has just been taken by another run`,
	'need-nodes': (who: string, cluster: string, {needed, found}: Record<'needed' | 'found', number>, flaws: Names) => [
		`${who} needs ${counted(needed, 'schedulable node')}, and ${cluster} has ${found}${flaws.length > 0 ? `: ${listed(flaws)}` : ''}.`,
		elsewhere,
	],
	'need-zones': (who: string, needed: number, found: number, key: string) => [
		`${who} needs ${counted(needed, 'zone')}, and the schedulable nodes span ${found} by ${key}.`,
		'Name another label with --set zoneKey=KEY, or run it with --demo.',
	],
	'need-whole-view': (gap: string) => [
		`A scenario has to see every node and pod to spare bystanders: ${gap}`,
		'Use an account that may list them in all namespaces, or run it with --demo.',
	],
	'need-demo': (who: string, variant: string) => [
		`${who} is written for another built-in cluster.`,
		`Run it with --demo=${variant}.`,
	],
	'need-simulated': (who: string, cluster: string) => [
		`${who} runs only on a simulated cluster, and ${cluster} is not one.`,
		'Run it on a copy with --twin, or with --demo.',
	],
	'need-rights': (cluster: string, rights: Names) => [
		`On ${cluster} you may not ${listed(rights, 12)}.`,
		'Ask for those rights, or run it on a copy with --twin.',
	],
	'need-admission': (object: string, refusal: string) => [
		`The cluster does not admit the pods of ${object}: ${refusal}`,
		'Change the manifest, or give another image with --set image=NAME.',
	],
	'need-labelled': (selector?: string) => [`No node has the labels ${selector}.`, 'Check the selector.'],
	'need-unclaimed': (flaw: string) => [`${flaw}.`, waitForOthers()],
	'need-overwrite': (node: string, mark: string) => [
		`${node} already has the ${mark}, which the scenario would change.`,
		'Choose another node with --set, or allow it in the step with overwrite: true.',
	],
	'need-share': (node: string, resource: string, percent: number) => [
		`${node} has too little free ${resource} to take ${percent}% of.`,
		elsewhere,
	],
	'pick-no-node': (variable: string, flaws: Names, hasRival: boolean) => [
		`There is no node to pick as $${variable}: ${listed(flaws) || 'none is left that matches'}.`,
		hasRival ? waitForOthers() : elsewhere,
	],
	'pick-no-pod': (pods?: string) => [
		`There is no running pod with ${pods} to pick.`,
		'Check its namespace and labels.',
	],
	'pick-unfit': (flaw: string) => [`${flaw}.`, 'Name another node, or let the scenario pick.'],
	'pick-seeded': (values: string, seed: number) => `${values} (seed ${seed})`,
	'preemptor-unpinned': (object: string, nodes: number) => [
		`${object} may preempt, so it must be pinned to one node, and it matches ${counted(nodes, 'node')}.`,
		'Pin it with "on" or a nodeSelector, or give its class preemptionPolicy: Never.',
	],
	'preemptor-outranks': (object: string, pods: Names, node: string) => [
		`${object} could preempt ${listed(pods)} on ${node}, which ranks even lower.`,
		'Choose another node with --set, or rehearse on a copy with --twin.',
	],

	'step-refused': (action: string, refusals: Names) => `${action} was refused: ${listed(refusals, 3)}`,
	'step-not-refused': (action: string, meant: string, refusals: Names) =>
		`${action} should have been refused with "${meant}", but ${refusals.length > 0 ? `was refused: ${listed(refusals, 3)}` : 'went through.'}`,
	'step-no-pod': (pods?: string) => `There is no pod of ${pods} to explain.`,
	'checkpoint-late': (title: string, within: string, saw: string) =>
		`"${title}" did not come true within ${within}. Saw: ${saw}`,
	'checkpoint-lapsed': (title: string, stay: string, saw: string) =>
		`"${title}" did not stay true for ${stay}. Saw: ${saw}`,
	'checkpoint-blind': (reason: string) => [`The cluster stopped answering: ${reason}`, 'Check the connection.'],
	'invariant-false': (title: string, saw: string) =>
		`The invariant "${title}" is false before the first step. Saw: ${saw}`,
	'invariant-never': (title: string, saw: string) => `The invariant "${title}" was never true. Saw: ${saw}`,
	'invariant-broke': (title: string, saw: string) => `The invariant "${title}" broke. Saw: ${saw}`,
	'deleted-mid-run': (kind: string, name: string) => `${kind} ${name} was deleted during the run.`,
	'student-left': (node: string, mark: string, removal: string) => `${node}: ${mark} (${removal})`,
	'cleanup-failed': (earlier: Names, reason: string) => [...earlier, `The cleanup failed: ${reason}`].join('\n'),
	'cleanup-unreachable': 'Undo the rest once the cluster answers.',
	'cleanup-held': 'Move those pods and then undo the rest, or undo it with --accept-hazards.',
};

const ailleurs = 'Libérez des nœuds, ou lancez-le avec --demo.';
const attendez = () => `Attendez la fin des autres exécutions ; « ${pasteable('kubedrill undo --list')} » les affiche.`;

const verbes: Readonly<Record<string, string>> = {
	apply: 'appliquer',
	deploy: 'déployer',
	patch: 'modifier',
	delete: 'supprimer',
	scale: 'redimensionner',
	evict: 'évincer',
	cordon: 'cordonner',
	uncordon: 'décordonner',
	taint: 'taint sur',
	label: 'label sur',
	drain: 'drainer',
	outage: 'arrêter',
	recover: 'redémarrer',
	lose: 'perdre',
	pick: 'choisir',
	measure: 'mesurer',
	explain: 'expliquer',
	wait: 'attendre',
};

const champs: Readonly<Record<string, string>> = {
	at: 'parmi ceux de',
	count: 'nombre',
	ready: 'prêts',
	pending: 'Pending',
	terminating: 'en cours d’arrêt',
	on: 'sur',
	onlyOn: 'seulement sur',
	notOn: 'pas sur',
	nodeCount: 'nœuds occupés',
	spread: 'répartis',
	by: 'par',
	counts: 'en',
	beside: 'à côté des',
	reason: 'motif',
	rolledOut: 'à jour',
	restarts: 'redémarrages',
	moved: 'déplacés',
	nominated: 'nominé sur',
	after: 'après',
	cordoned: 'cordonné',
	schedulable: 'planifiable',
	allows: 'autorise',
	requires: 'exige',
	unchanged: 'inchangé',
	replicas: 'réplicas',
	for: 'pendant',
	min: 'au moins',
	max: 'au plus',
};

const causes: Readonly<Record<string, string>> = {
	eviction: 'éviction',
	preemption: 'préemption',
	'node-failure': 'panne du nœud',
	deletion: 'suppression',
};

export const fr: typeof en = {
	'title-tidy': 'Nettoyage',
	'title-action': (action, gist) => `${verbes[action] ?? action} ${gist}`,
	'title-claim': (subject, checks) => `${subject || 'tous'} : ${checks}`,
	'title-checks': (checks) => checks.join(', '),
	'title-check': (field, value) =>
		value === '' || value === 'false'
			? `${value && 'pas '}${field === 'ready' ? 'prêt' : (champs[field] ?? field)}`
			: `${champs[field] ?? field} ${field === 'cause' ? (causes[value] ?? value) : value}`,

	'saw-all': (parts) => parts.join(' ; '),
	'saw-about': (name, text) => `${name} : ${text}`,
	'saw-each': (values) => liste(values) || 'aucun pod',
	'saw-pods': (count) => compte(count, 'pod'),
	'saw-ready': (count) => compte(count, 'prêt'),
	'saw-pending': (count) => `${count} Pending`,
	'saw-terminating': (count) => `${count} en cours d’arrêt`,
	'saw-restarts': (count) => compte(count, 'redémarrage'),
	'saw-places': (places) => liste(places) || 'aucun pod placé',
	'saw-place': (count, place) => (place === undefined ? `${count} hors de tout domaine` : `${count} sur ${place}`),
	'saw-beside': (these, those) => `${these}, à côté de ${those}`,
	'saw-no-reason': 'rien n’est retenu',
	'saw-moves': (count, how) => `${compte(count, 'déplacé')}${count > 0 ? ` (${liste(how, 2)})` : ''}`,
	'saw-move': (cause, seconds) => `${causes[cause] ?? cause} après ${seconds.replace('.', ',')} s`,
	'saw-nominated': (nodes) => (nodes.length > 0 ? `nominé sur ${liste(nodes)}` : 'pas nominé'),
	'saw-pod-status': (pod, status) => `${pod} est en ${status}`,
	'saw-pod-unready': (pod, node) => `${pod} n’est pas prêt sur ${node}`,
	'saw-pod-pending': (pod, why) => `${pod} est Pending : ${why ?? 'tout juste créé'}`,
	'saw-unobserved': (workload) => `aucun contrôleur n’a vu ${workload}`,
	'saw-rollout': (ready, all, old) =>
		`${ready} sur ${all} à jour et ${accord(ready, 'prêt')}, ${compte(old, 'ancien')}`,
	'saw-no-node': 'nœud introuvable',
	'saw-no-label': (key) => `pas de label ${key}`,
	'saw-taints': (taints) => taints.join(', ') || 'aucun taint',
	'saw-no-budget': 'budget introuvable',
	'saw-stale-budget': 'le budget n’est pas encore traité',
	'saw-budget': (allowed, healthy, needed) =>
		`${compte(allowed, 'perturbation autorisée', 'perturbations autorisées')} ; ${compte(healthy, 'sain')}, ${needed} requis`,

	'unfit-cordoned': (node) => `${node} est cordonné`,
	'unfit-tainted': (node, taint) => `${node} porte le taint ${taint}`,
	'unfit-unready': (node) => `${node} n’est pas prêt`,
	'unfit-full': (node, pods, short) =>
		`${node} n’a pas de place pour ${compte(pods, 'petit pod', 'petits pods')} (${short})`,
	'unfit-twice': (node) => `${node} est nommé deux fois`,
	'unfit-in-use': (node, id, title, owner) => `${node} est utilisé par l’exécution ${id} (${title}, ${owner})`,
	'unfit-taken': (node) => `${node} vient d’être pris par une autre exécution`,
	'need-nodes': (who, cluster, {needed, found}, flaws) => [
		`${who} demande ${compte(needed, 'nœud disponible', 'nœuds disponibles')}, et ${cluster} en a ${found}${flaws.length > 0 ? ` : ${liste(flaws)}` : ''}.`,
		ailleurs,
	],
	'need-zones': (who, needed, found, key) => [
		`${who} demande ${compte(needed, 'zone')}, et les nœuds disponibles en couvrent ${found} d’après ${key}.`,
		'Nommez un autre label avec --set zoneKey=CLÉ, ou lancez-le avec --demo.',
	],
	'need-whole-view': (gap) => [
		`Un scénario doit voir tous les nœuds et tous les pods pour épargner les pods tiers : ${gap}`,
		'Utilisez un compte qui peut les lister dans tous les namespaces, ou lancez-le avec --demo.',
	],
	'need-demo': (who, variant) => [
		`${who} est écrit pour un autre cluster intégré.`,
		`Lancez-le avec --demo=${variant}.`,
	],
	'need-simulated': (who, cluster) => [
		`${who} ne s’exécute que sur un cluster simulé, ce que ${cluster} n’est pas.`,
		'Lancez-le sur une copie avec --twin, ou avec --demo.',
	],
	'need-rights': (cluster, rights) => [
		`Sur ${cluster}, ${accord(rights.length, 'ce droit vous manque', 'ces droits vous manquent')} : ${liste(rights, 12)}.`,
		'Faites-en la demande, ou lancez le scénario sur une copie avec --twin.',
	],
	'need-admission': (object, refusal) => [
		`Le cluster n’admet pas les pods de ${object} : ${refusal}`,
		'Modifiez le manifeste, ou indiquez une autre image avec --set image=NOM.',
	],
	'need-labelled': (selector) => [`Aucun nœud ne porte les labels ${selector}.`, 'Vérifiez le sélecteur.'],
	'need-unclaimed': (flaw) => [`${flaw}.`, attendez()],
	'need-overwrite': (node, mark) => [
		`${node} porte déjà le ${mark}, que le scénario modifierait.`,
		'Choisissez un autre nœud avec --set, ou autorisez-le dans l’étape avec overwrite: true.',
	],
	'need-share': (node, resource, percent) => [
		`Il reste trop peu de ${resource} sur ${node} pour en prendre ${percent} %.`,
		ailleurs,
	],
	'pick-no-node': (variable, flaws, hasRival) => [
		`Aucun nœud à choisir pour $${variable} : ${liste(flaws) || 'il n’en reste aucun qui convienne'}.`,
		hasRival ? attendez() : ailleurs,
	],
	'pick-no-pod': (pods) => [`Aucun pod en marche ne correspond à ${pods}.`, 'Vérifiez son namespace et ses labels.'],
	'pick-unfit': (flaw) => [`${flaw}.`, 'Nommez un autre nœud, ou laissez le scénario choisir.'],
	'pick-seeded': (values, seed) => `${values} (graine ${seed})`,
	'preemptor-unpinned': (object, nodes) => [
		`${object} peut préempter : il doit être épinglé à un seul nœud, or il correspond à ${compte(nodes, 'nœud')}.`,
		'Épinglez-le avec « on » ou un nodeSelector, ou donnez à sa classe preemptionPolicy: Never.',
	],
	'preemptor-outranks': (object, pods, node) => [
		`${object} pourrait préempter sur ${node} ${liste(pods)}, de priorité encore plus basse.`,
		'Choisissez un autre nœud avec --set, ou répétez sur une copie avec --twin.',
	],

	'step-refused': (action, refusals) => `L’action « ${action} » a été refusée : ${liste(refusals, 3)}`,
	'step-not-refused': (action, meant, refusals) =>
		`L’action « ${action} » aurait dû être refusée avec « ${meant} », mais ${refusals.length > 0 ? `le refus est autre : ${liste(refusals, 3)}` : 'elle a abouti.'}`,
	'step-no-pod': (pods) => `Il n’y a aucun pod de ${pods} à expliquer.`,
	'checkpoint-late': (title, within, saw) => `« ${title} » ne s’est pas vérifié en ${within}. Observé : ${saw}`,
	'checkpoint-lapsed': (title, stay, saw) => `« ${title} » n’est pas resté vrai pendant ${stay}. Observé : ${saw}`,
	'checkpoint-blind': (reason) => [`Le cluster ne répond plus : ${reason}`, 'Vérifiez la connexion.'],
	'invariant-false': (title, saw) => `L’invariant « ${title} » est faux avant la première étape. Observé : ${saw}`,
	'invariant-never': (title, saw) => `L’invariant « ${title} » n’a jamais été vrai. Observé : ${saw}`,
	'invariant-broke': (title, saw) => `L’invariant « ${title} » est rompu. Observé : ${saw}`,
	'deleted-mid-run': (kind, name) => `${kind} ${name} a été supprimé pendant l’exécution.`,
	'student-left': (node, mark, removal) => `${node} : ${mark} (${removal})`,
	'cleanup-failed': (earlier, reason) => [...earlier, `Le nettoyage a échoué : ${reason}`].join('\n'),
	'cleanup-unreachable': 'Annulez le reste dès que le cluster répond.',
	'cleanup-held': 'Déplacez ces pods puis annulez le reste, ou annulez-le avec --accept-hazards.',
};
