import {compte, counted, duration, duree, liste, listed} from '../grammar.ts';

const stopped = (text: string) => (/[.!?]$/.test(text) ? text : `${text}.`);
const instant = (time: number) => new Date(time).toISOString().replace(/\.\d+/, '');
const mostCauses = 3;
const more = (causes: readonly string[]) => causes.length - mostCauses;

export const en = {
	'container-main': (name: string) => `container ${name}`,
	'container-init': (name: string) => `init container ${name}`,
	'container-sidecar': (name: string) => `sidecar ${name}`,
	'container-end': (isOutOfMemory: boolean, code: number | undefined, restarts: number) =>
		(isOutOfMemory ? 'was OOMKilled' : `exited${code === undefined ? '' : ` with code ${code}`}`) +
		(restarts > 0 ? `, ${counted(restarts, 'restart')} so far` : ''),

	// Each follows a pod's name.
	'trouble-pull': (label: string, container: string, image: string) =>
		`cannot pull its image (${label}): ${container} needs ${image}`,
	'trouble-start': (label: string, container: string, detail: string | undefined) =>
		`cannot start ${container} (${label})${detail ? `: ${detail}` : ''}`,
	'trouble-crash': (label: string, container: string, end: string) => `keeps crashing (${label}): ${container} ${end}`,
	'trouble-exit': (label: string, container: string, end: string) => `has stopped (${label}): ${container} ${end}`,
	'trouble-restart': (label: string, container: string, end: string) => `is restarting (${label}): ${container} ${end}`,
	'trouble-rejected': (label: string, why: string | undefined) =>
		`was rejected by the kubelet (${label})${why && why !== label ? `: ${why}` : ''}`,
	'trouble-evicted': (label: string, why: string | undefined) =>
		`was evicted by the kubelet (${label})${why ? `: ${why}` : ''}`,
	'trouble-failed': (label: string, why: string | undefined) => `has failed (${label})${why ? `: ${why}` : ''}`,
	'trouble-node-down': 'is not ready, as that node is down (NotReady)',
	'trouble-unready': 'is not ready',

	'pod-on-node': (pod: string, node: string, what: string) => `${pod} on ${node} ${what}`,
	'replacement-of': (pod: string) => `the replacement of ${pod}`,
	'with-causes': (text: string, causes: string[]) =>
		`${stopped(text)} Cause: ${stopped(causes.slice(0, mostCauses).join('; ') + (more(causes) > 0 ? `; and ${more(causes)} more` : ''))}`,
	'already-failing': (clause: string) => stopped(clause),
	'replacement-fails': (how: string, what: string) => `${how}; its replacement ${what}`,
	'new-pod-fails': (what: string) => `new; it ${what}`,
	'mend-before-scaling': (clause: string) => `More replicas would not help while ${clause}. Mend that first.`,

	'node-is-down': (node: string) => `${node} is down (NotReady), so no kubelet can confirm that its pods have stopped`,
	'pod-already-terminating': 'it was already terminating',

	// Why a drain is stuck.
	chain: (links: string[]) => links.map((link) => stopped(link)).join(' '),
	'cordon-by-run': (owner: string, title: string, id: string) => `${owner} with kubedrill ("${title}", run ${id})`,
	'cordon-by-both': (manager: string, tool: string) => `${manager} (marked by ${tool})`,
	'in-grace': (pod: string, end: number, sleep: number) =>
		`${pod} is terminating, and its grace period ends at ${instant(end)}.${sleep > 0 ? ` Its preStop hook sleeps ${duration(sleep)}.` : ''}`,
	'past-grace': (pod: string, end: number, node: string) =>
		`The grace period of ${pod} ended at ${instant(end)}, and the kubelet of ${node} has not confirmed that it stopped.`,
	'still-terminating': (pod: string) => `${pod} is stuck terminating.`,
	'finalizers-hold': (names: string[]) => `it is held by the finalizer${names.length > 1 ? 's' : ''} ${listed(names)}`,
	'has-no-node': (pod: string, nearest: string | undefined, reasons: string[]) =>
		`No node can take ${pod}: ${nearest ? `the nearest is ${nearest}, where ${reasons.join('; ')}` : 'all are cordoned'}.`,
	'awaits-scheduler': (pod: string) => `${pod} has yet to be given a node.`,
	'new-pods-refused': (id: string, why: string) => `The new pods of ${id} are refused: ${why}`,
	'replaced-once-gone': (why: string) => `It lacks a pod that is replaced only once it has gone. ${why}`,
	'opens-by-itself': 'It should open by itself.',
	'no-budget-holds': 'No budget holds it back.',
	'asks-to-stay': (annotation: string) =>
		`It has the annotation ${annotation}, so autoscalers do not evict it. Nothing else holds it back.`,
	'nothing-holds': (refused: string[]) =>
		`Nothing holds it back: an eviction would be granted. ${refused.length > 0 ? `But a drain evicts nothing while it refuses ${listed(refused, 3)}.` : 'No one has asked, or the drain has stopped.'}`,
	'step-wait': 'Wait.',
	'step-spare': (pod: string) => `Let ${pod} finish, or ask its owner whether it may go.`,
	'step-mend': (pod: string) => `Find out what is wrong with ${pod}, and mend it.`,
	'step-revive': (node: string) => `Bring ${node} or its kubelet back.`,
	'step-out-of-service': (node: string) => `Once ${node} is surely switched off, mark it out of service.`,
	'cost-out-of-service': 'if it is still running, two copies of a pod can write to one disk',
	'step-finalizer-owner': (name: string) =>
		`Check the controller that owns the finalizer ${name} and should remove it.`,
	'step-finalizer-remove': (name: string) => `If that controller is gone for good, remove ${name}.`,
	'cost-finalizer': 'its clean-up never happens',
	'step-kubelet': (node: string) => `Check the kubelet and the container runtime of ${node}.`,
	'step-webhook': 'Read the answer of the webhook in the log of whoever drains, or ask it with a dry run.',
	'step-drain': (node: string) => `Finish the drain of ${node}, with a forecast first.`,
	'cost-force': 'nothing recreates a pod that has no controller',
	'cost-local-data': 'emptyDir data is lost',
};

export const fr: typeof en = {
	'container-main': (name) => `le conteneur ${name}`,
	'container-init': (name) => `le conteneur d’initialisation ${name}`,
	'container-sidecar': (name) => `le sidecar ${name}`,
	'container-end': (isOutOfMemory, code, restarts) =>
		(isOutOfMemory
			? 'a été tué faute de mémoire (OOMKilled)'
			: `s’est arrêté${code === undefined ? '' : ` avec le code ${code}`}`) +
		(restarts > 0 ? `, déjà ${compte(restarts, 'redémarrage')}` : ''),

	'trouble-pull': (label, container, image) =>
		`ne peut pas récupérer son image (${label}) : ${container} demande ${image}`,
	'trouble-start': (label, container, detail) =>
		`ne peut pas démarrer ${container} (${label})${detail ? ` : ${detail}` : ''}`,
	'trouble-crash': (label, container, end) => `plante en boucle (${label}) : ${container} ${end}`,
	'trouble-exit': (label, container, end) => `est à l’arrêt (${label}) : ${container} ${end}`,
	'trouble-restart': (label, container, end) => `redémarre (${label}) : ${container} ${end}`,
	'trouble-rejected': (label, why) =>
		`a été rejeté par le kubelet (${label})${why && why !== label ? ` : ${why}` : ''}`,
	'trouble-evicted': (label, why) => `a été évincé par le kubelet (${label})${why ? ` : ${why}` : ''}`,
	'trouble-failed': (label, why) => `a échoué (${label})${why ? ` : ${why}` : ''}`,
	'trouble-node-down': 'n’est pas prêt, car ce nœud est en panne (NotReady)',
	'trouble-unready': 'n’est pas prêt',

	'pod-on-node': (pod, node, what) => `${pod} sur ${node} ${what}`,
	'replacement-of': (pod) => `le remplaçant de ${pod}`,
	'with-causes': (text, causes) =>
		`${stopped(text)} En cause : ${stopped(causes.slice(0, mostCauses).join(' ; ') + (more(causes) > 0 ? ` ; et ${compte(more(causes), 'autre')}` : ''))}`,
	'already-failing': (clause) => stopped(clause),
	'replacement-fails': (how, what) => `${how} ; son remplaçant ${what}`,
	'new-pod-fails': (what) => `nouveau ; il ${what}`,
	'mend-before-scaling': (clause) => `Ajouter des réplicas ne sert à rien tant que ${clause}. Corrigez d’abord cela.`,

	'node-is-down': (node) => `${node} est en panne (NotReady) : aucun kubelet ne peut confirmer l’arrêt de ses pods`,
	'pod-already-terminating': 'il était déjà en cours d’arrêt',

	chain: (links) => links.map((link) => stopped(link)).join(' '),
	'cordon-by-run': (owner, title, id) => `${owner} avec kubedrill (« ${title} », exécution ${id})`,
	'cordon-by-both': (manager, tool) => `${manager} (marqué par ${tool})`,
	'in-grace': (pod, end, sleep) =>
		`${pod} est en cours d’arrêt, et son délai de grâce expire le ${instant(end)}.${sleep > 0 ? ` Son hook preStop attend ${duree(sleep)}.` : ''}`,
	'past-grace': (pod, end, node) =>
		`Le délai de grâce de ${pod} a expiré le ${instant(end)}, et le kubelet de ${node} n’a pas confirmé son arrêt.`,
	'still-terminating': (pod) => `${pod} n’en finit pas de s’arrêter.`,
	'finalizers-hold': (names) =>
		`il est retenu par ${names.length > 1 ? 'les finalizers' : 'le finalizer'} ${liste(names)}`,
	'has-no-node': (pod, nearest, reasons) =>
		`Aucun nœud ne peut accueillir ${pod} : ${nearest ? `le plus proche du compte est ${nearest} (${reasons.join(' ; ')})` : 'tous sont cordonnés'}.`,
	'awaits-scheduler': (pod) => `${pod} n’a pas encore reçu de nœud.`,
	'new-pods-refused': (id, why) => `Les nouveaux pods de ${id} sont refusés : ${why}`,
	'replaced-once-gone': (why) => `Il lui manque un pod qui n’est remplacé qu’une fois parti. ${why}`,
	'opens-by-itself': 'Il devrait se rouvrir de lui-même.',
	'no-budget-holds': 'Aucun budget ne le retient.',
	'asks-to-stay': (annotation) =>
		`Il porte l’annotation ${annotation} : les autoscalers ne l’évincent donc pas. Rien d’autre ne le retient.`,
	'nothing-holds': (refused) =>
		`Rien ne le retient : une éviction serait accordée. ${refused.length > 0 ? `Mais un drain n’évince rien tant qu’il refuse ${liste(refused, 3)}.` : 'Personne ne l’a demandée, ou le drain s’est arrêté.'}`,
	'step-wait': 'Patientez.',
	'step-spare': (pod) => `Laissez ${pod} se terminer, ou demandez à son responsable s’il peut partir.`,
	'step-mend': (pod) => `Cherchez ce qui ne va pas dans ${pod}, et corrigez-le.`,
	'step-revive': (node) => `Remettez en marche ${node} ou son kubelet.`,
	'step-out-of-service': (node) => `Une fois certain que ${node} est éteint, déclarez-le hors service.`,
	'cost-out-of-service': 's’il tourne encore, deux copies d’un pod peuvent écrire sur le même disque',
	'step-finalizer-owner': (name) =>
		`Vérifiez le contrôleur responsable du finalizer ${name} : c’est à lui de le retirer.`,
	'step-finalizer-remove': (name) => `Si ce contrôleur a disparu pour de bon, retirez ${name}.`,
	'cost-finalizer': 'son nettoyage n’aura jamais lieu',
	'step-kubelet': (node) => `Vérifiez le kubelet et le moteur de conteneurs de ${node}.`,
	'step-webhook':
		'Lisez la réponse du webhook dans le journal de celui qui draine, ou interrogez-le par un essai à blanc.',
	'step-drain': (node) => `Terminez le drain de ${node}, précédé d’une prévision.`,
	'cost-force': 'rien ne recrée un pod sans contrôleur',
	'cost-local-data': 'les données emptyDir sont perdues',
};
