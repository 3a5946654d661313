import {compte, counted, duration, duree} from '../grammar.ts';

export const en = {
	'timing-waves': 'Timing the change',
	'acceptance-ends-too-soon': (risk: string, expires: string) =>
		`${risk} That is accepted only until ${expires}, before the window ends.`,
	'window-of-audit':
		'An audit has no waves, so this takes the nodes one at a time, each drained from the cluster as it is today. "kubedrill plan" finds which can go together.',
	'window-with-blocked': (count: number) =>
		`It holds only once what blocks ${counted(count, 'drain')} is mended: the pods that cannot leave are not counted.`,
	'window-of-plan':
		'Waves run one after another, and the nodes of a wave together. Drains were timed on a simulated copy of the cluster.',
	'window-with-ramp': (planned: number, run: number) =>
		`The plan's ${counted(planned, 'wave')} will run as ${run}, since a roll starts with one node and eases into each pool.`,
	'window-with-soak': (time: number) => `Each wave is then watched for ${duration(time)}.`,
	'window-with-waits': (limit: number) =>
		`A wave waits up to ${duration(limit)} for running Jobs, operators and do-not-disrupt pods. The likely window counts that wait only for do-not-disrupt pods.`,
	'window-to-stop': (node: string) => `The window runs only to where the upgrade stops, on ${node}.`,
	'back-out-platform': (platform: string, how: string, hasCommands: boolean) =>
		`${platform}: ${how}${hasCommands ? ' Words in capitals are yours to fill in.' : ''}`,
	'back-out-unsaid': (platform: string) =>
		`The file for ${platform} does not say how to stop it or go back: find out before you start.`,
	'back-out-context': 'This ticket was made without a kubeconfig: put the cluster’s context in place of CONTEXT.',
	'back-out-audit': 'The audit itself changed nothing. To stop a drain, press Ctrl-C: its node stays cordoned.',
	'back-out-stop':
		'Stop the roll with Ctrl-C, which lets running commands end first. To stop after the wave under way, press W in the console or send SIGUSR2. The same command resumes it.',
	'back-out-undo': (run: string | undefined) =>
		`To give it up instead, undo it. That uncordons its nodes, and takes back its taints and extra replicas.${run ? '' : ' The first command shows what to put for RUN.'}`,
	'back-out-taint':
		'Without kubedrill, lift the taint that it puts on the nodes still to come. kubectl reports those that have none.',
	'back-out-uncordon':
		'Return any node that is still cordoned to service, once it is Ready and its work is not half done.',
	'lost-evictions':
		'Evictions: pods do not move back, their connections are cut, and an evicted Job starts its work again.',
	'lost-work': 'The work done on a node, such as a patch or a reboot: reverting it takes a procedure of its own.',
	'lost-emptydir': 'What evicted pods keep in an emptyDir (--delete-emptydir-data).',
	'lost-bare-pods': 'Pods that no controller recreates (--force).',
};

export const fr: typeof en = {
	'timing-waves': 'Estimation des durées',
	'acceptance-ends-too-soon': (risk, expires) =>
		`${risk} Ce risque n’est accepté que jusqu’au ${expires}, avant la fin de la fenêtre.`,
	'window-of-audit':
		'Un audit n’a pas de vagues : les nœuds sont pris un par un, chacun drainé à partir du cluster tel qu’il est aujourd’hui. « kubedrill plan » trouve ceux qui peuvent aller ensemble.',
	'window-with-blocked': (count) =>
		`Elle ne vaut qu’une fois corrigé ce qui bloque ${compte(count, 'drain')} : les pods qui ne peuvent pas partir ne sont pas comptés.`,
	'window-of-plan':
		'Les vagues se suivent, et les nœuds d’une vague sont traités ensemble. Les drains ont été chronométrés sur une copie simulée du cluster.',
	'window-with-ramp': (planned, run) =>
		`Le plan compte ${compte(planned, 'vague')} et s’exécutera en ${run}, car il commence par un seul nœud et aborde chaque pool progressivement.`,
	'window-with-soak': (time) => `Chaque vague est ensuite observée pendant ${duree(time)}.`,
	'window-with-waits': (limit) =>
		`Une vague attend jusqu’à ${duree(limit)} les Jobs en cours, les opérateurs et les pods à ne pas perturber. La fenêtre probable ne compte cette attente que pour ces derniers.`,
	'window-to-stop': (node) => `La fenêtre ne va que jusqu’à l’arrêt de la mise à niveau, sur ${node}.`,
	'back-out-platform': (platform, how, hasCommands) =>
		`${platform} : ${how}${hasCommands ? ' Les mots en capitales sont à remplacer.' : ''}`,
	'back-out-unsaid': (platform) =>
		`Le fichier de ${platform} ne dit pas comment l’arrêter ni revenir en arrière : renseignez-vous avant de commencer.`,
	'back-out-context': 'Ce ticket a été établi sans kubeconfig : remplacez CONTEXT par le contexte du cluster.',
	'back-out-audit':
		'L’audit lui-même n’a rien modifié. Pour arrêter un drain, faites Ctrl-C : son nœud reste cordonné.',
	'back-out-stop':
		'Arrêtez le plan par Ctrl-C, qui laisse finir les commandes lancées. Pour l’arrêter après la vague en cours, tapez W dans la console ou envoyez SIGUSR2. La même commande le reprend.',
	'back-out-undo': (run) =>
		`Pour y renoncer, annulez-le : ses nœuds sont décordonnés, ses taints et ses réplicas ajoutés sont retirés.${run ? '' : ' La première commande indique par quoi remplacer RUN.'}`,
	'back-out-taint':
		'Sans kubedrill, retirez le taint qu’il pose sur les nœuds restants. kubectl signale ceux qui ne l’ont pas.',
	'back-out-uncordon':
		'Remettez en service tout nœud encore cordonné, s’il est Ready et que l’intervention n’y est pas à moitié faite.',
	'lost-evictions':
		'Les évictions : les pods ne reviennent pas, leurs connexions sont coupées, et un Job évincé reprend son travail au début.',
	'lost-work': 'L’intervention sur un nœud, correctif ou redémarrage : l’annuler demande sa propre procédure.',
	'lost-emptydir': 'Ce que les pods évincés gardent dans un emptyDir (--delete-emptydir-data).',
	'lost-bare-pods': 'Les pods qu’aucun contrôleur ne recrée (--force).',
};
