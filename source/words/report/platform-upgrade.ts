// `forecast upgrade`.
import {accord, compte, counted, duration, duree, liste, listed} from '../grammar.ts';
import {inLanguage} from '../language.ts';

const en = {
	flags: {
		platform: 'upgrade: eks, gke, aks, karpenter, kured… or a file (default: as the nodes show)',
		maxSurge: 'upgrade: extra nodes at once, or a share of the pool',
		maxUnavailable: 'upgrade: nodes out of service at once, or a share of the pool',
		drainTimeout: 'upgrade: the same as --timeout',
		soak: 'upgrade: the wait after each node, or before a blue-green upgrade deletes the old pool',
		watch: 'upgrade: then watch it play on the map, on a copy',
		to: 'upgrade: the Kubernetes release, to check version skew',
	},
	notAnAmount: (flag: string, text: string) =>
		`${flag} takes a whole number of nodes, or a share from 0% to 100%, not "${text}".`,
	cannotWatch: '--watch needs a terminal, and cannot go with -o json.',
	tooLong: (flag: string) => `${flag} may be at most 7d.`,
	title: (nodes: number, platforms: readonly string[]) => `Upgrade of ${counted(nodes, 'node')} (${listed(platforms)})`,
	stops: (node: string, time: number, done: number, all: number) =>
		`It stops on ${node}, ${duration(time)} after the start, with ${done} of ${counted(all, 'node')} done.`,
	beyond: 'Past that point, it would also meet',
	accepted: 'Accepted risks',
	pools: 'Pools',
	poolColumns: ['Pool', 'Platform', 'Nodes', 'Surge', 'Unavailable', 'Timeout', 'Node time', 'Soak'],
	assumed: '* assumed: --max-surge, --max-unavailable, --timeout, --node-time and --soak set them.',
	duration,
	none: 'none',
	endings: {fail: 'fails', force: 'forces', proceed: 'goes on', skip: 'skips'},
	steps: 'Steps',
	stepColumns: ['At', 'Step', 'Nodes'],
	stepNames: {
		taint: 'taint',
		launch: 'ask for nodes like',
		join: 'joined',
		cordon: 'cordon',
		drain: 'drain',
		drained: 'empty',
		remove: 'delete',
		reboot: 'reboot',
		uncordon: 'uncordon',
		soak: 'soak',
		fail: 'FAILS',
		stall: 'WAITS FOR EVER',
		skip: 'SKIPS',
		force: 'FORCES',
		proceed: 'STOPS WAITING',
	},
	listed,
	moreSteps: (count: number) => `${counted(count, 'more step')}, which -o json lists`,
	soonest: (isCurrent: boolean): string =>
		isCurrent ? 'These settings are the soonest that stay safe' : 'Suggested settings, the soonest that stay safe',
	outcome: (time: number, extra: number) =>
		`About ${duration(time)}, with ${extra > 0 ? `up to ${counted(extra, 'extra node')}` : 'no extra node'}.`,
	addSpares: (count: number) => `First add ${counted(count, 'node')} to each pool, and remove as many afterwards.`,
	atOnce: (count: number) => `Take ${counted(count, 'node')} at a time.`,
	seeIt: (flags: string) => `To forecast it: ${flags}`,
	beyondSettings: 'No surge or pace can make it safe: what is listed above must be fixed or accepted.',
	noSafeSettings: 'No other surge or pace was found that makes it safe.',
	confirmed: 'Each of these was confirmed by forecasting the drain of a node with it applied',
};

const fr: typeof en = {
	flags: {
		platform: 'upgrade : eks, gke, aks, karpenter, kured… ou un fichier (par défaut : d’après les nœuds)',
		maxSurge: 'upgrade : nœuds en plus à la fois, ou une part du pool',
		maxUnavailable: 'upgrade : nœuds hors service à la fois, ou une part du pool',
		drainTimeout: 'upgrade : équivaut à --timeout',
		soak: 'upgrade : l’attente après chaque nœud, ou avant qu’un blue-green supprime l’ancien pool',
		watch: 'upgrade : la regarder ensuite se dérouler sur la carte, sur une copie',
		to: 'upgrade : la version de Kubernetes visée, pour vérifier les écarts de version',
	},
	notAnAmount: (flag, text) =>
		`${flag} attend un nombre entier de nœuds, ou une part de 0% à 100%, et non « ${text} ».`,
	cannotWatch: '--watch demande un terminal, et ne va pas avec -o json.',
	tooLong: (flag) => `${flag} ne peut dépasser 7d.`,
	title: (nodes, platforms) => `Mise à niveau de ${compte(nodes, 'nœud')} (${liste(platforms)})`,
	stops: (node, time, done, all) =>
		`Elle s’arrête sur ${node}, ${duree(time)} après le début, avec ${compte(done, 'nœud')} ${accord(done, 'traité')} sur ${all}.`,
	beyond: 'Au-delà, elle rencontrerait aussi',
	accepted: 'Risques acceptés',
	pools: 'Pools',
	poolColumns: ['Pool', 'Plateforme', 'Nœuds', 'En plus', 'Indisponibles', 'Délai', 'Par nœud', 'Attente'],
	assumed: '* supposé : --max-surge, --max-unavailable, --timeout, --node-time et --soak les fixent.',
	duration: duree,
	none: 'aucun',
	endings: {fail: 'échoue', force: 'force', proceed: 'continue', skip: 'passe'},
	steps: 'Étapes',
	stepColumns: ['À', 'Étape', 'Nœuds'],
	stepNames: {
		taint: 'taint',
		launch: 'demande de nœuds comme',
		join: 'arrivée',
		cordon: 'cordon',
		drain: 'drain',
		drained: 'vide',
		remove: 'suppression',
		reboot: 'redémarrage',
		uncordon: 'uncordon',
		soak: 'attente',
		fail: 'ÉCHEC',
		stall: 'ATTENTE SANS FIN',
		skip: 'ABANDON',
		force: 'PASSAGE EN FORCE',
		proceed: 'FIN DE L’ATTENTE',
	},
	listed: liste,
	moreSteps: (count) => `${compte(count, 'autre étape', 'autres étapes')}, que -o json détaille`,
	soonest: (isCurrent) =>
		isCurrent
			? 'Ces réglages sont les plus rapides qui restent sûrs'
			: 'Réglages suggérés, les plus rapides qui restent sûrs',
	outcome: (time, extra) =>
		`Environ ${duree(time)}, ${extra > 0 ? `avec jusqu’à ${compte(extra, 'nœud')} en plus` : 'sans nœud en plus'}.`,
	addSpares: (count) => `Ajoutez d’abord ${compte(count, 'nœud')} à chaque pool, et retirez-en autant ensuite.`,
	atOnce: (count) => `Traitez ${compte(count, 'nœud')} à la fois.`,
	seeIt: (flags) => `Pour en voir la prévision : ${flags}`,
	beyondSettings: 'Aucun rythme ne peut la rendre sûre : il faut corriger ou accepter ce qui précède.',
	noSafeSettings: 'Aucun autre rythme n’a été trouvé qui la rende sûre.',
	confirmed: 'Chacun de ces correctifs a été confirmé par la prévision du drain d’un nœud',
};

export const words = inLanguage(en, fr);
