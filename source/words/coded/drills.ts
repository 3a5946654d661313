import {compte, counted, didYouMean, duration, duree, liste, listed, vouliezVous} from '../grammar.ts';

type Names = readonly string[];

const onTwin = 'Run it on a copy with --twin.';

export const en = {
	'give-min-ready': 'minReady takes a number of pods or a percentage, such as 2 or 50%.',
	'give-busiest': '"busiest" goes with "as" alone: one variable, or two for a pod and its node.',
	'step-no-subject': 'This is about the scenario’s "subject", and it has none.',
	'subject-not-followed': 'A drill on an existing workload cannot be followed.',
	'subject-missing': (name: string, nearest: string | undefined, known: Names) => [
		`There is no Deployment or StatefulSet ${name}.`,
		didYouMean(nearest) ??
			(known.length > 0 ? `Name one as NAMESPACE/NAME: ${listed(known)}.` : 'This cluster has none.'),
	],
	'subject-ambiguous': (name: string, ids: Names) => [
		`${name} names several workloads.`,
		`Give one of ${listed(ids)}.`,
	],
	'subject-kind': (id: string) => [
		`${id} does not keep a number of replicas of its own, so it cannot be drilled.`,
		'Name a Deployment or a StatefulSet.',
	],
	'subject-empty': (id: string) => [`${id} has no pod to lose.`, 'Scale it up first.'],
	'subject-not-whole': (id: string, ready: number, desired: number, why?: string) => [
		`${id} is not whole to begin with: ${ready} of ${counted(desired, 'pod')} ready${why ? `; ${why}` : '.'}`,
		'Run the drill once all its pods are ready.',
	],
	'subject-rolling': (id: string) => [`${id} is in the middle of a rollout.`, 'Run the drill once that is over.'],
	'subject-no-zone': (id: string, key: string) => [
		`${id} is in no zone: none of its nodes has the label ${key}.`,
		'Name another label with --set zoneKey=KEY, or run lose-a-node.',
	],
	'subject-not-there': (id: string, place: string, places: Names) => [
		`${place} holds no running pod of ${id}.`,
		places.length > 0 ? `Choose among ${listed(places)}.` : 'Let the drill pick.',
	],
	'subject-returns': (id: string, node?: string) => [
		`${id} ${node ? `is bound to ${node} by nodeName` : 'tolerates a closed node'}, so nothing keeps its replacements from going straight back.`,
		'Run lose-a-pod, or lose-a-node on a copy with --twin.',
	],
	'subject-switchover': (pod: string, node?: string) => [
		`A cordon on ${node} would make its operator switch the primary ${pod} over, and that is a bystander.`,
		'Choose another node or zone with --set, or run it on a copy with --twin.',
	],
	'subject-not-alone': (id: string, victims: Names) => [
		`This would also hit ${listed(victims)}, and a drill may touch only ${id}.`,
		onTwin,
	],
	'subject-may-preempt': (id: string, doubts: Names) => [
		`A replacement of ${id} could preempt a bystander, and the forecast cannot rule that out: ${listed(doubts, 2)}`,
		onTwin,
	],
	'subject-shut': (id: string, budgets: Names) => [
		`${id} cannot be drained: budget ${listed(budgets)} allows no disruption even with every pod ready.`,
		'Add a replica, or loosen the budget.',
	],
	'subject-outage': (id: string, why?: string) => `${id} would have no ready pod${why ? `: ${why}` : ''}.`,
	'frail-single': 'it has a single replica',
	'frail-node': (node: string) => `all its pods are on ${node}`,
	'frail-zone': (zone: string) => `all its pods are in zone ${zone}`,
	'subject-past-budget': (id: string, budgets: Names) =>
		`Budget ${listed(budgets)} allows no disruption of ${id}, which holds back a drain but not a deletion.`,
	'subject-stranded': (pod: string, node?: string) => `${pod} is on ${node}, which has stopped`,
	'subject-stuck': (pod: string, node?: string) =>
		`${pod} stays Terminating on ${node}, and is not replaced until that node returns or is declared out of service`,
	'title-recovery': (id: string) => `${id} is whole again`,
	'saw-recovery': (ready: number, desired: number, why?: string) =>
		`${ready} of ${desired} ready${why ? `; ${why}` : ''}`,
	'saw-at-end': (saw: string) => `Saw: ${saw}`,
	breaches: (texts: Names) => texts.join(' '),
	'breach-ready': (id: string, {ready, desired, least}: Record<'ready' | 'desired' | 'least', number>, why?: string) =>
		`The lowest ready count of ${id} was ${ready} of ${desired}, under minReady ${least}${why ? `: ${why}` : ''}.`,
	'breach-recovery': (id: string, time: number | undefined, most: number) =>
		time === undefined
			? `${id} did not recover within maxRecovery ${duration(most)}.`
			: `The time to recover of ${id} was ${duration(time)}, over maxRecovery ${duration(most)}.`,
	'breach-downtime': (time: number, most: number) =>
		`A probe was down for ${duration(time)}, over maxDowntime ${duration(most)}.`,
};

const surJumeau = 'Lancez-le sur une copie avec --twin.';

export const fr: typeof en = {
	'give-min-ready': 'minReady attend un nombre de pods ou un pourcentage, comme 2 ou 50%.',
	'give-busiest': '« busiest » ne va qu’avec « as » : une variable, ou deux pour un pod et son nœud.',
	'step-no-subject': 'Ceci porte sur le « subject » du scénario, qui n’en a pas.',
	'subject-not-followed': 'Un exercice sur un workload existant ne peut pas être suivi.',
	'subject-missing': (name, nearest, known) => [
		`Il n’y a ni Deployment ni StatefulSet ${name}.`,
		vouliezVous(nearest) ??
			(known.length > 0 ? `Désignez-en un par NAMESPACE/NOM : ${liste(known)}.` : 'Ce cluster n’en a aucun.'),
	],
	'subject-ambiguous': (name, ids) => [`${name} désigne plusieurs workloads.`, `Choisissez parmi ${liste(ids)}.`],
	'subject-kind': (id) => [
		`${id} ne maintient pas lui-même un nombre de réplicas : il ne se prête pas à l’exercice.`,
		'Désignez un Deployment ou un StatefulSet.',
	],
	'subject-empty': (id) => [`${id} n’a aucun pod à perdre.`, 'Donnez-lui d’abord des réplicas.'],
	'subject-not-whole': (id, ready, desired, why) => [
		`${id} n’est pas au complet dès le départ : ${compte(ready, 'pod prêt', 'pods prêts')} sur ${desired}${why ? ` ; ${why}` : '.'}`,
		'Lancez l’exercice quand tous ses pods seront prêts.',
	],
	'subject-rolling': (id) => [`${id} est en cours de déploiement.`, 'Lancez l’exercice une fois celui-ci terminé.'],
	'subject-no-zone': (id, key) => [
		`${id} n’est dans aucune zone : aucun de ses nœuds ne porte le label ${key}.`,
		'Indiquez un autre label avec --set zoneKey=CLÉ, ou lancez lose-a-node.',
	],
	'subject-not-there': (id, place, places) => [
		`${place} ne correspond à aucun pod actif de ${id}.`,
		places.length > 0 ? `Choisissez parmi ${liste(places)}.` : 'Laissez l’exercice choisir.',
	],
	'subject-returns': (id, node) => [
		`${id} ${node ? `est lié à ${node} par nodeName` : 'tolère un nœud fermé'} : rien n’empêche ses remplaçants d’y retourner aussitôt.`,
		'Lancez lose-a-pod, ou lose-a-node sur une copie avec --twin.',
	],
	'subject-switchover': (pod, node) => [
		`Cordonner ${node} ferait basculer le primaire ${pod} par son opérateur, or c’est un pod tiers.`,
		'Choisissez un autre nœud ou une autre zone avec --set, ou lancez-le sur une copie avec --twin.',
	],
	'subject-not-alone': (id, victims) => [
		`Cela toucherait aussi ${liste(victims)}, or l’exercice ne doit toucher que ${id}.`,
		surJumeau,
	],
	'subject-may-preempt': (id, doubts) => [
		`Un remplaçant de ${id} pourrait préempter un pod tiers, et la prévision ne peut pas l’exclure : ${liste(doubts, 2)}`,
		surJumeau,
	],
	'subject-shut': (id, budgets) => [
		`${id} ne peut pas être drainé : le budget ${liste(budgets)} n’autorise aucune perturbation, même quand tous les pods sont prêts.`,
		'Ajoutez un réplica, ou assouplissez le budget.',
	],
	'subject-outage': (id, why) => `${id} n’aurait plus aucun pod prêt${why ? ` : ${why}` : ''}.`,
	'frail-single': 'il n’a qu’un réplica',
	'frail-node': (node) => `tous ses pods sont sur ${node}`,
	'frail-zone': (zone) => `tous ses pods sont dans la zone ${zone}`,
	'subject-past-budget': (id, budgets) =>
		`Le budget ${liste(budgets)} n’autorise aucune perturbation de ${id} : cela retient un drain, mais pas une suppression.`,
	'subject-stranded': (pod, node) => `${pod} est sur ${node}, qui s’est arrêté`,
	'subject-stuck': (pod, node) =>
		`${pod} reste en Terminating sur ${node}, et ne sera remplacé que si ce nœud revient ou est déclaré hors service`,
	'title-recovery': (id) => `${id} est de nouveau au complet`,
	'saw-recovery': (ready, desired, why) => `${compte(ready, 'prêt')} sur ${desired}${why ? ` ; ${why}` : ''}`,
	'saw-at-end': (saw) => `Observé : ${saw}`,
	breaches: (texts) => texts.join(' '),
	'breach-ready': (id, {ready, desired, least}, why) =>
		`${id} est descendu à ${compte(ready, 'pod prêt', 'pods prêts')} sur ${desired}, sous le seuil minReady de ${least}${why ? ` : ${why}` : ''}.`,
	'breach-recovery': (id, time, most) =>
		time === undefined
			? `${id} ne s’est pas rétabli dans le délai maxRecovery de ${duree(most)}.`
			: `${id} a mis ${duree(time)} à se rétablir, au-delà du seuil maxRecovery de ${duree(most)}.`,
	'breach-downtime': (time, most) =>
		`Une sonde est restée en échec ${duree(time)}, au-delà du seuil maxDowntime de ${duree(most)}.`,
};
