// A change ticket. Its reader may never have used kubedrill.
import {once} from 'es-toolkit';
import {accord, compte, counted, liste, listed} from '../grammar.ts';
import {inLanguage} from '../language.ts';

/** Times are on this machine's clock, and the full ones name its zone. */
function clocks(locale: string) {
	const formatter = (options: Intl.DateTimeFormatOptions) => {
		const format = once(() => new Intl.DateTimeFormat(locale, {...options, hour: '2-digit', minute: '2-digit'}));
		return (time: number) => format().format(time);
	};

	const day = {day: 'numeric', month: 'short'} as const;
	return {
		clock: formatter({}),
		shortTime: formatter(day),
		time: formatter({...day, weekday: 'short', year: 'numeric', timeZoneName: 'short'}),
	};
}

const en = {
	...clocks('en-GB'),
	title: 'change ticket',
	go: 'GO',
	noGo: 'NO-GO',
	canDo: {
		audit: (nodes: number) => `Any one of the ${counted(nodes, 'node')} can be drained, and any one zone lost,`,
		plan: (nodes: number) => `${counted(nodes, 'node')} can be taken out of service, in the order below,`,
		upgrade: (nodes: number) => `The upgrade of ${counted(nodes, 'node')} runs to its end`,
	},
	safe: (what: string, accepted: number) =>
		`${what} with no harm foreseen${accepted > 0 ? ` beyond the ${counted(accepted, 'accepted risk')}` : ''}.`,
	nothingToDo: 'No node is left to do.',
	unsafe: {
		blocked: 'The change cannot be completed as the cluster stands. Mend these first:',
		degraded: 'The change would do harm that nobody has accepted. Mend or accept these first:',
		unknown: 'The change cannot be shown to be safe. Settle these doubts first:',
	},
	results: {
		completed: 'The run completed',
		flawed: 'The run ended, but not all went well',
		stopped: 'The run stopped before its end',
		deadline: 'The run stopped at its deadline',
		interrupted: 'The run was interrupted',
		failed: 'The run failed',
	},
	ran: (result: string, done: number, all: number) => `${result}: ${done} of ${counted(all, 'node')} done.`,
	rehearsal: 'It was a rehearsal on a simulated cluster: no real node was touched.',
	where: (text: string, places: string) => `${text} (When ${places}.)`,
	moreBelow: (count: number) => `${count} more, in the details below.`,
	leftCordoned: (nodes: readonly string[]) => `Still cordoned: ${listed(nodes, 12)}.`,
	goDown: (workloads: readonly string[]) => `Will have no ready pod for a time: ${listed(workloads, 4)}.`,
	wentDown: (workloads: readonly string[]) => `Had no ready pod for a time: ${listed(workloads, 4)}.`,
	headline: ['Likely window', 'Worst window', 'Nodes'],
	plusWork: (time: string) => `${time} + node work`,
	realHeadline: ['Took', 'Forecast', 'Nodes done'],
	harmHeadline: ['Workloads affected', 'Pod moves', 'Workloads down'],
	leftOut: (nodes: number) =>
		`The figures in this ticket leave out the ${counted(nodes, 'node')} that the change cannot take as things stand.`,
	about: (time: string, version: string) =>
		`Written ${time} by kubedrill, which rehearsed the change on a simulated copy of the cluster${version && ` (Kubernetes ${version})`}. Draining a node stops its pods, so that they start again elsewhere. A workload is down while none of its pods is ready.`,

	window: 'Window',
	windowColumns: ['Case', 'Length', 'From', 'To'],
	likely: 'Likely',
	worst: 'Worst',
	nodeTime: (time: string) => `The work on each node is taken to last ${time} (--node-time).`,
	noNodeTime:
		'No node time was given, so this counts no time for the work on the nodes, and the real window will be longer. Give it with --node-time 12m.',
	platformNodeTime: 'No node time was given (--node-time), so the time that a node takes is an assumption.',
	worstAssumes:
		'The worst case assumes that every step takes 50% longer, that every pod uses its whole grace period to stop, and that every wait runs to its limit. It allows for no failure and no backing out.',
	schedule: 'Schedule',
	wave: 'Wave',
	turn: 'Turn',
	waveColumns: ['Nodes', 'Starts', 'Drain', 'In all'],
	nodes: (nodes: readonly string[]) => listed(nodes, 6),
	chart: {
		forecast: {title: 'Waves, as forecast', blocked: 'Blocked', summary: 'The waves and ready replicas, as forecast'},
		real: {title: 'Waves, as they ran', blocked: 'Not finished', summary: 'The waves and ready replicas, as they ran'},
		draining: 'Pods move',
		working: 'Work on the nodes',
		atRisk: 'Harm or doubt',
		replicas: 'Ready replicas',
		total: (count: number) => `All ${count} affected workloads`,
		ready: 'Ready',
		notReady: 'Not ready',
		noneReady: 'None ready',
		lowest: 'Lowest',
	},

	affected: 'Who is affected',
	nobodyAffected: 'No pod moves off these nodes.',
	team: 'Team',
	noTeam: '(no team)',
	teamsBy: (label: string | undefined) =>
		`${label === undefined ? 'By namespace; --owner-label groups by team.' : `By the label "${label}" of each workload, its pods or its namespace.`} DaemonSets and static pods go down with their node, and are not counted.`,
	labelUnused: (label: string) => `None of them has the label "${label}".`,
	teamColumns: ['Workloads', 'Pod moves', 'Workloads down', 'Longest at zero'],
	workloadColumns: ['Workload', 'Pod moves', 'Lowest ready', 'Below strength', 'At zero'],
	outOf: (ready: number, all: number) => `${ready} of ${all}`,
	staysDown: 'does not come back',
	stillDown: (time: string) => `${time}, and still down`,

	accepted: 'Accepted risks',
	noneAccepted: 'None.',
	acceptedColumns: ['Risk', 'Reason', 'Owner', 'Expires'],

	cronJobs: 'CronJobs in the window',
	cronNotChecked: (reason: string, isPartly: boolean) =>
		`${isPartly ? 'Other CronJobs' : 'CronJobs'} were not checked: ${reason}.`,
	cronCount: (due: number, total: number, suspended: number) =>
		total === 0
			? 'The cluster has no CronJob.'
			: `Due in the window: ${due || 'none'} of ${counted(total, 'CronJob')}${suspended > 0 ? ` (${suspended} suspended)` : ''}.`,
	cronColumns: ['Schedule', 'First run', 'Runs, likely', 'Runs, at worst'],
	cannotTell: 'cannot tell',
	cronRisk: 'A Job that starts in the window may hold up a drain, or be evicted and start again.',
	cronZone: 'A schedule without a time zone is read as UTC.',

	backOut: 'How to back out',
	irreversible: 'What cannot be undone',
	lost: (workloads: readonly string[]) =>
		`Backing out may not bring back ${listed(workloads)}, which the change leaves with no ready pod.`,
	details: 'Details',
	annex: (title: string) => `Annex: ${title}`,
	moreInAnnex: (count: number) => `${count} more are in the annex, at the end.`,

	happened: 'What happened, beside the forecast',
	took: (time: string, likely: string, worst: string) =>
		`It took ${time}. The forecast was ${likely}, and ${worst} at worst.`,
	simulatedRun: 'A simulated run does no work on its nodes, so compare the drains.',
	resumed: (nodes: number) =>
		`This run was resumed, with ${counted(nodes, 'node')} done before. The journal keeps their times at most: every other figure is for the rest.`,
	realWaves: 'Waves as they ran',
	realWaveColumns: ['Nodes', 'Began', 'Time, forecast', 'Time, actual', 'Drain, forecast', 'Drain, actual', 'Result'],
	done: 'done',
	doneEarlier: 'done before',
	unfinished: 'not finished',
	notBegun: 'not begun',
	realWorkloads: 'Workloads as they fared',
	realWorkloadColumns: [
		'Workload',
		'Moves, forecast',
		'Moves, actual',
		'Lowest ready, forecast',
		'Lowest ready, actual',
		'At zero, forecast',
		'At zero, actual',
		'',
	],
	worse: 'worse',
	log: 'Log (UTC)',
	lastLines: (shown: number, all: number) => `The last ${shown} of ${all} lines.`,
};

const fr: typeof en = {
	...clocks('fr'),
	title: 'ticket de changement',
	go: 'GO (feu vert)',
	noGo: 'NO-GO (feu rouge)',
	canDo: {
		audit: (nodes) => `Chaque nœud (${nodes}) peut être drainé, et chaque zone perdue, isolément,`,
		plan: (nodes) =>
			`${compte(nodes, 'nœud peut être mis', 'nœuds peuvent être mis')} hors service, dans l’ordre ci-dessous,`,
		upgrade: (nodes) => `La mise à niveau de ${compte(nodes, 'nœud')} va à son terme`,
	},
	safe: (what, accepted) =>
		`${what} sans dommage prévu${accepted > 0 ? `, hormis ${compte(accepted, 'risque accepté', 'risques acceptés')}` : ''}.`,
	nothingToDo: 'Il ne reste aucun nœud à traiter.',
	unsafe: {
		blocked: 'Le changement ne peut pas aboutir en l’état du cluster. À corriger d’abord :',
		degraded: 'Le changement causerait des dommages que personne n’a acceptés. À corriger ou à accepter d’abord :',
		unknown: 'Rien ne prouve que le changement est sûr. Doutes à lever d’abord :',
	},
	results: {
		completed: 'L’exécution a abouti',
		flawed: 'L’exécution est terminée, mais tout ne s’est pas bien passé',
		stopped: 'L’exécution s’est arrêtée avant la fin',
		deadline: 'L’exécution s’est arrêtée à l’échéance',
		interrupted: 'L’exécution a été interrompue',
		failed: 'L’exécution a échoué',
	},
	ran: (result, done, all) => `${result} : ${compte(done, 'nœud traité', 'nœuds traités')} sur ${all}.`,
	rehearsal: 'C’était une répétition sur un cluster simulé : aucun nœud réel n’a été touché.',
	where: (text, places) => `${text} (En cas de ${places}.)`,
	moreBelow: (count) => `${compte(count, 'autre')} dans les détails, plus bas.`,
	leftCordoned: (nodes) => `${accord(nodes.length, 'Encore cordonné')} : ${liste(nodes, 12)}.`,
	goDown: (workloads) =>
		`${accord(workloads.length, 'Sera', 'Seront')} un temps sans aucun pod prêt : ${liste(workloads, 4)}.`,
	wentDown: (workloads) =>
		`${accord(workloads.length, 'A été', 'Ont été')} un temps sans aucun pod prêt : ${liste(workloads, 4)}.`,
	headline: ['Fenêtre probable', 'Fenêtre au pire', 'Nœuds'],
	plusWork: (time) => `${time} + intervention`,
	realHeadline: ['Durée réelle', 'Durée prévue', 'Nœuds traités'],
	harmHeadline: ['Workloads touchés', 'Pods déplacés', 'Workloads coupés'],
	leftOut: (nodes) =>
		`Les chiffres de ce ticket ne comptent pas ${accord(nodes, 'le nœud', `les ${nodes} nœuds`)} que le changement ne peut pas traiter en l’état.`,
	about: (time, version) =>
		`Rédigé le ${time} par kubedrill, qui a répété le changement sur une copie simulée du cluster${version && ` (Kubernetes ${version})`}. Drainer un nœud arrête ses pods, pour qu’ils redémarrent ailleurs. Un workload est coupé tant qu’aucun de ses pods n’est prêt.`,

	window: 'Fenêtre',
	windowColumns: ['Cas', 'Durée', 'Début', 'Fin'],
	likely: 'Probable',
	worst: 'Au pire',
	nodeTime: (time) => `L’intervention sur chaque nœud est supposée durer ${time} (--node-time).`,
	noNodeTime:
		'Aucune durée par nœud n’a été donnée : l’intervention sur les nœuds n’est pas comptée, et la fenêtre réelle sera plus longue. Indiquez-la par --node-time 12m.',
	platformNodeTime:
		'Aucune durée par nœud n’a été donnée (--node-time) : le temps que prend un nœud est une hypothèse.',
	worstAssumes:
		'Le pire cas suppose que chaque étape dure 50 % de plus, que chaque pod use de tout son délai de grâce pour s’arrêter, et que chaque attente va jusqu’à sa limite. Il ne prévoit ni panne ni retour arrière.',
	schedule: 'Déroulement',
	wave: 'Vague',
	turn: 'Tour',
	waveColumns: ['Nœuds', 'Début', 'Drain', 'En tout'],
	nodes: (nodes) => liste(nodes, 6),
	chart: {
		forecast: {
			title: 'Vagues prévues',
			blocked: 'Bloqué',
			summary: 'Les vagues et les réplicas prêts, selon la prévision',
		},
		real: {
			title: 'Vagues exécutées',
			blocked: 'Inachevé',
			summary: 'Les vagues et les réplicas prêts, tels qu’observés',
		},
		draining: 'Drain des pods',
		working: 'Intervention',
		atRisk: 'Dommage ou doute',
		replicas: 'Réplicas prêts',
		total: (count) => `Les ${count} workloads touchés`,
		ready: 'Prêts',
		notReady: 'Non prêts',
		noneReady: 'Aucun prêt',
		lowest: 'Minimum',
	},

	affected: 'Qui est touché',
	nobodyAffected: 'Aucun pod ne quitte ces nœuds.',
	team: 'Équipe',
	noTeam: '(sans équipe)',
	teamsBy: (label) =>
		`${label === undefined ? 'Par namespace ; --owner-label regroupe par équipe.' : `D’après le label « ${label} » de chaque workload, de ses pods ou de son namespace.`} Les DaemonSets et les pods statiques s’arrêtent avec leur nœud, et ne sont pas comptés.`,
	labelUnused: (label) => `Aucun ne porte le label « ${label} ».`,
	teamColumns: ['Workloads', 'Pods déplacés', 'Workloads coupés', 'Plus longue coupure'],
	workloadColumns: ['Workload', 'Pods déplacés', 'Minimum de pods prêts', 'En sous-effectif', 'À zéro'],
	outOf: (ready, all) => `${ready} sur ${all}`,
	staysDown: 'ne revient pas',
	stillDown: (time) => `${time}, et toujours coupé`,

	accepted: 'Risques acceptés',
	noneAccepted: 'Aucun.',
	acceptedColumns: ['Risque', 'Motif', 'Responsable', 'Échéance'],

	cronJobs: 'CronJobs dans la fenêtre',
	cronNotChecked: (reason, isPartly) => `Les ${isPartly ? 'autres ' : ''}CronJobs n’ont pas été vérifiés : ${reason}.`,
	cronCount: (due, total, suspended) =>
		total === 0
			? 'Le cluster n’a aucun CronJob.'
			: `Prévus dans la fenêtre : ${due || 'aucun'} sur ${compte(total, 'CronJob')}${suspended > 0 ? ` (dont ${compte(suspended, 'suspendu')})` : ''}.`,
	cronColumns: ['Planification', 'Premier lancement', 'Lancements probables', 'Lancements au pire'],
	cannotTell: 'indéterminé',
	cronRisk: 'Un Job lancé pendant la fenêtre peut retarder un drain, ou être évincé et reprendre au début.',
	cronZone: 'Une planification sans fuseau horaire est lue en UTC.',

	backOut: 'Retour arrière',
	irreversible: 'Ce qui est irréversible',
	lost: (workloads) =>
		`Le retour arrière risque de ne pas rétablir ${liste(workloads)}, que le changement laisse sans aucun pod prêt.`,
	details: 'Détails',
	annex: (title) => `Annexe : ${title}`,
	moreInAnnex: (count) => `L’annexe, à la fin, en donne ${count} de plus.`,

	happened: 'Le réalisé face à la prévision',
	took: (time, likely, worst) => `L’exécution a duré ${time}. La prévision était de ${likely}, et de ${worst} au pire.`,
	simulatedRun: 'Une exécution simulée n’intervient pas sur ses nœuds : comparez les drains.',
	resumed: (nodes) =>
		`Cette exécution est une reprise, avec ${compte(nodes, 'nœud déjà traité', 'nœuds déjà traités')}. Le journal n’en garde au mieux que les durées : tous les autres chiffres portent sur la suite.`,
	realWaves: 'Vagues exécutées',
	realWaveColumns: ['Nœuds', 'Début', 'Durée prévue', 'Durée réelle', 'Drain prévu', 'Drain réel', 'Résultat'],
	done: 'terminée',
	doneEarlier: 'déjà faite',
	unfinished: 'inachevée',
	notBegun: 'non commencée',
	realWorkloads: 'Workloads observés',
	realWorkloadColumns: [
		'Workload',
		'Déplacements prévus',
		'Déplacements réels',
		'Minimum prêt, prévu',
		'Minimum prêt, réel',
		'À zéro, prévu',
		'À zéro, réel',
		'',
	],
	worse: 'pire',
	log: 'Journal (UTC)',
	lastLines: (shown, all) => `Les ${shown} dernières lignes sur ${all}.`,
};

export const words = inLanguage(en, fr);
