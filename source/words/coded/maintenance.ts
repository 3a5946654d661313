import type {Verdict} from '../../forecast/types.ts';
import {compte, counted, duration, duree, liste, listed, pasteable} from '../grammar.ts';

const undo = (run: string) => pasteable(`kubedrill undo --run ${run}`);
const distinct = (texts: readonly string[]) => [...new Set(texts)];
const saveOne = 'Make one with "kubedrill plan --save FILE".';
const resumeOrForget = (run: string) => `--resume skips those nodes. To start afresh, first run "${undo(run)}".`;

export const en = {
	about: (what: string, text: string) => `${what}: ${text}`,
	'about-nodes': (nodes: readonly string[], text: string) => `${listed(nodes)}: ${text}`,
	several: (texts: readonly string[]) => listed(texts),
	'plan-file-unreadable': (file: string, reason: string) => [`${file} is not a saved plan: ${reason}`, saveOne],
	'not-a-plan-file': (file: string) => [`${file} is not a saved plan.`, saveOne],
	'plan-file-too-new': (file: string, version: number, known: number) => [
		`${file} has format version ${version}, and this kubedrill reads up to ${known}.`,
		'Upgrade kubedrill.',
	],
	'plan-file-damaged': (file: string, field: string) => [`${file}: ${field} is missing or invalid.`, saveOne],
	'node-planned-twice': (file: string, node: string) => [`${file}: ${node} is in two waves.`, saveOne],
	'node-not-planned': (file: string, node: string) => [`${file}: ${node} was added after the plan was made.`, saveOne],
	'plan-for-another-cluster': (context: string) => [
		`None of the plan's nodes is in ${context}: it was made for another cluster, or they have all been replaced.`,
		'Check --context, or make a new plan.',
	],
	'reviewing-waves': 'Forecasting waves',
	'nodes-replaced-since': (nodes: readonly string[]) => `Deleted or replaced, which counts as done: ${listed(nodes)}.`,
	'watching-lock': 'Watching whether another plan is still running',
	'plan-running': (run: string, owner: string, pid: number) => [
		`Another plan is running on this cluster: run ${run}, by ${owner}, as process ${pid}.`,
		'Wait for it, or stop it.',
	],
	'plan-overtaken': [
		'Another plan has been running on this cluster since this one was made.',
		'Plan again once it is over.',
	],
	'plan-lock-removed': 'The lock of this plan was removed, by an undo or by a plan that took over, so it stops.',
	'plan-of-another': (run: string, owner: string) => [
		`${owner} began a plan on these nodes (run ${run}), and did not finish it.`,
		`--take-over resumes it. "${undo(run)}" uncordons and forgets it.`,
	],
	'two-unfinished-plans': (first: string, second: string) => [
		`Two unfinished plans have been on these nodes: runs ${first} and ${second}.`,
		`Choose the nodes of one of them, or forget one with "${undo('ID')}".`,
	],
	'plan-of-other-work': (run: string, nodes: readonly string[]) => [
		`An unfinished plan (run ${run}) maintained ${listed(nodes)} with another --exec.`,
		resumeOrForget(run),
	],
	'plan-left-long-ago': (run: string, nodes: readonly string[], age: number) => [
		`An unfinished plan (run ${run}) maintained ${listed(nodes)} ${duration(age)} ago.`,
		resumeOrForget(run),
	],
	'may-not-cordon': ['This account may not patch nodes, so it cannot cordon them.', 'Rehearse it with --twin.'],
	'cause-api-downtime': ['The API down with a node', 'Run three control-plane nodes, or pass --accept api-downtime.'],
	'component-unready': (nodes: string[], part: string) =>
		`${part} is not ready on ${listed(nodes)}, so new pods may not be created or placed.`,
	'roll-loses-quorum': (node: string, members: number) =>
		`While ${node} is down the API is down too: the control plane has only ${counted(members, 'node')}.`,
	'other-member-out': (other: string, node: string) =>
		`Control-plane node ${other} would be out together with ${node}.`,
	'wave-now-unsafe': (verdict: Verdict, risks: readonly string[]) =>
		`The forecast is now ${verdict}. ${listed(distinct(risks), 3)}`,
	'splitting-wave': (reason: string) => `Splitting the wave, as its nodes are no longer safe together. ${reason}`,
	'awaiting-nodes': (count: number) => `Waiting for ${counted(count, 'deleted node')} to be replaced.`,
	'awaiting-api': (reason: string) => `Waiting for the API to answer. ${reason}`,
	'awaiting-heartbeat': 'waiting for its kubelet to renew its Lease',
	'roll-waiting': (complaint: string) => `waiting, as ${complaint}`,
	'roll-evicted': (pod: string) => `evicted ${pod}`,
	'roll-removed': (pod: string) => `removed ${pod}, which had finished`,
	'roll-surges': (change: string) => `surge: ${change}`,
	'roll-pod-waits': (pod: string, reason: string) => `${pod} waits: ${reason}`,
	'unlike-forecast': (difference: string) => `Unlike the forecast: ${difference}`,
	'drain-unfinished': (pods: readonly string[]) => `The drain did not finish: ${listed(pods, 2)}`,
	'after-timeout': (timeout: number, complaint: string) => `After ${duration(timeout)}, ${complaint}.`,
	'for-ever': (complaint: string) => `With nothing more to come, ${complaint}.`,
	'while-soaking': (complaint: string) => `While soaking, ${complaint}.`,
	'cluster-away': 'the cluster cannot be reached',
	'workload-short': (workload: string, has: number, needs: number) => `${workload} has ${has} of ${needs} ready`,
	'earlier-command-runs': (pid: number) => `the command of the interrupted plan is still running, as process ${pid}`,
	'node-not-rebooted': (node: string) => `${node} has not rebooted`,
	'node-not-ready': (node: string) => `${node} is not Ready`,
	'node-silent': (node: string) => `the kubelet of ${node} has not renewed its Lease since the work ended`,
	'node-lacks-agents': (node: string, agents: readonly string[]) => `${node} has no ready pod of ${listed(agents)}`,
	'node-still-tainted': (node: string) => `${node} is still tainted as unschedulable`,
	'node-went': (node: string) => `${node} has been deleted or replaced.`,
	'node-opened': (node: string) => `Someone has uncordoned ${node}, so it was not worked on.`,
	'node-occupied': (node: string, pods: readonly string[]) =>
		`${node} is not empty, so it was not worked on: it holds ${listed(pods)}.`,
	'opened-under-command': 'was uncordoned while the command runs: pods may land on it',
	'command-simulated': (flag: string) => `--${flag} is not run on a simulated cluster`,
	'command-failed': (flag: string, how: string) => `The --${flag} command ${how}.`,
	'command-exited': (code: number) => `exited with ${code}`,
	'command-ended-by': (signal: string) => `was ended by ${signal}`,
	'command-late': (timeout: number) => `did not finish in ${duration(timeout)}`,
	'command-killed': 'was killed',
	'node-replaced': 'deleted or replaced',
	'replaced-counts-as-done': 'deleted or replaced, which counts as done',
	'stays-cordoned': 'was cordoned before, and stays so',
	'log-abandoned': (reason: string) => `${reason} The plan goes on without its logs.`,
	'notes-left': (run: string, reason: string) =>
		`The plan is over, but its notes are still on the nodes: ${reason} "${undo(run)}" clears them.`,
};

const enregistrez = 'Créez-en un avec « kubedrill plan --save FICHIER ».';
const reprendreOuOublier = (run: string) =>
	`--resume saute ces nœuds. Pour repartir de zéro, lancez d’abord « ${undo(run)} ».`;
const previsions = {safe: 'sûre', degraded: 'dégradée', blocked: 'bloquée', unknown: 'incertaine'};

export const fr: typeof en = {
	about: (what, text) => `${what} : ${text}`,
	'about-nodes': (nodes, text) => `${liste(nodes)} : ${text}`,
	several: (texts) => liste(texts),
	'plan-file-unreadable': (file, reason) => [`${file} n’est pas un plan enregistré : ${reason}`, enregistrez],
	'not-a-plan-file': (file) => [`${file} n’est pas un plan enregistré.`, enregistrez],
	'plan-file-too-new': (file, version, known) => [
		`${file} est au format ${version}, et ce kubedrill lit jusqu’au format ${known}.`,
		'Mettez kubedrill à jour.',
	],
	'plan-file-damaged': (file, field) => [`${file} : le champ ${field} est absent ou invalide.`, enregistrez],
	'node-planned-twice': (file, node) => [`${file} : ${node} figure dans deux vagues.`, enregistrez],
	'node-not-planned': (file, node) => [`${file} : ${node} a été ajouté après la création du plan.`, enregistrez],
	'plan-for-another-cluster': (context) => [
		`Aucun nœud du plan n’est dans ${context} : il a été fait pour un autre cluster, ou tous ont été remplacés.`,
		'Vérifiez --context, ou refaites un plan.',
	],
	'reviewing-waves': 'Prévision des vagues',
	'nodes-replaced-since': (nodes) => `Suppression ou remplacement, ce qui vaut maintenance : ${liste(nodes)}.`,
	'watching-lock': 'Un autre plan est peut-être en cours, vérification',
	'plan-running': (run, owner, pid) => [
		`Un autre plan est en cours sur ce cluster : exécution ${run}, de ${owner}, processus ${pid}.`,
		'Attendez sa fin, ou arrêtez-le.',
	],
	'plan-overtaken': [
		'Un autre plan a tourné sur ce cluster depuis la création de celui-ci.',
		'Refaites le plan quand il sera terminé.',
	],
	'plan-lock-removed':
		'Le verrou de ce plan a été retiré, par une annulation ou par un plan qui a pris le relais : il s’arrête.',
	'plan-of-another': (run, owner) => [
		`${owner} a commencé un plan sur ces nœuds (exécution ${run}) sans le terminer.`,
		`--take-over le reprend. « ${undo(run)} » décordonne les nœuds et l’oublie.`,
	],
	'two-unfinished-plans': (first, second) => [
		`Deux plans inachevés sont passés sur ces nœuds : les exécutions ${first} et ${second}.`,
		`Choisissez les nœuds de l’un d’eux, ou oubliez-en un avec « ${undo('ID')} ».`,
	],
	'plan-of-other-work': (run, nodes) => [
		`Un plan inachevé (exécution ${run}) a traité ${liste(nodes)} avec un autre --exec.`,
		reprendreOuOublier(run),
	],
	'plan-left-long-ago': (run, nodes, age) => [
		`Un plan inachevé (exécution ${run}) a traité ${liste(nodes)} il y a ${duree(age)}.`,
		reprendreOuOublier(run),
	],
	'may-not-cordon': [
		'Ce compte n’a pas le droit patch sur les nœuds : il ne peut pas les cordonner.',
		'Répétez l’opération avec --twin.',
	],
	'cause-api-downtime': [
		'L’API s’arrête avec un nœud',
		'Prévoyez trois nœuds de plan de contrôle, ou passez --accept api-downtime.',
	],
	'component-unready': (nodes, part) =>
		`${part} n’est pas prêt sur ${liste(nodes)} : de nouveaux pods risquent de n’être ni créés ni placés.`,
	'roll-loses-quorum': (node, members) =>
		`Tant que ${node} est arrêté, l’API l’est aussi : le plan de contrôle n’a que ${compte(members, 'nœud')}.`,
	'other-member-out': (other, node) =>
		`Le nœud ${other} du plan de contrôle serait hors service en même temps que ${node}.`,
	'wave-now-unsafe': (verdict, risks) =>
		`La prévision est maintenant ${previsions[verdict]}. ${liste(distinct(risks), 3)}`,
	'splitting-wave': (reason) => `La vague est scindée, car il n’est plus sûr de prendre ses nœuds ensemble. ${reason}`,
	'awaiting-nodes': (count) => `En attente du remplacement de ${compte(count, 'nœud supprimé', 'nœuds supprimés')}.`,
	'awaiting-api': (reason) => `En attente d’une réponse de l’API. ${reason}`,
	'awaiting-heartbeat': 'en attente du renouvellement de son Lease par le kubelet',
	'roll-waiting': (complaint) => `en attente, car ${complaint}`,
	'roll-evicted': (pod) => `${pod} évincé`,
	'roll-removed': (pod) => `${pod}, terminé, a été supprimé`,
	'roll-surges': (change) => `renfort : ${change}`,
	'roll-pod-waits': (pod, reason) => `${pod} attend : ${reason}`,
	'unlike-forecast': (difference) => `Contrairement à la prévision : ${difference}`,
	'drain-unfinished': (pods) => `Le drain n’a pas abouti : ${liste(pods, 2)}`,
	'after-timeout': (timeout, complaint) => `Après ${duree(timeout)}, ${complaint}.`,
	'for-ever': (complaint) => `Plus rien ne va se passer, et ${complaint}.`,
	'while-soaking': (complaint) => `Pendant l’observation, ${complaint}.`,
	'cluster-away': 'le cluster est injoignable',
	'workload-short': (workload, has, needs) => `${workload} a ${compte(has, 'pod prêt', 'pods prêts')} sur ${needs}`,
	'earlier-command-runs': (pid) => `la commande du plan interrompu tourne encore (processus ${pid})`,
	'node-not-rebooted': (node) => `${node} n’a pas redémarré`,
	'node-not-ready': (node) => `${node} n’est pas Ready`,
	'node-silent': (node) => `le kubelet de ${node} n’a pas renouvelé son Lease depuis la fin de l’intervention`,
	'node-lacks-agents': (node, agents) => `${node} n’a aucun pod prêt pour ${liste(agents)}`,
	'node-still-tainted': (node) => `${node} porte encore le taint unschedulable`,
	'node-went': (node) => `${node} a été supprimé ou remplacé.`,
	'node-opened': (node) => `Quelqu’un a décordonné ${node} : l’intervention n’a pas eu lieu.`,
	'node-occupied': (node, pods) =>
		`${node} n’est pas vide, l’intervention n’a donc pas eu lieu : il héberge ${liste(pods)}.`,
	'opened-under-command': 'a été décordonné pendant la commande : des pods peuvent y arriver',
	'command-simulated': (flag) => `--${flag} n’est pas lancé sur un cluster simulé`,
	'command-failed': (flag, how) => `La commande --${flag} ${how}.`,
	'command-exited': (code) => `s’est terminée avec le code ${code}`,
	'command-ended-by': (signal) => `a été arrêtée par ${signal}`,
	'command-late': (timeout) => `ne s’est pas terminée en ${duree(timeout)}`,
	'command-killed': 'a été tuée',
	'node-replaced': 'supprimé ou remplacé',
	'replaced-counts-as-done': 'supprimé ou remplacé, ce qui vaut maintenance',
	'stays-cordoned': 'était déjà cordonné, et le reste',
	'log-abandoned': (reason) => `${reason} Le plan continue sans ses journaux.`,
	'notes-left': (run, reason) =>
		`Le plan est terminé, mais ses notes sont encore sur les nœuds : ${reason} « ${undo(run)} » les efface.`,
};
