import {pasteable} from '../grammar.ts';
import {inLanguage} from '../language.ts';

const en = {
	description:
		'Orders a rolling maintenance into safe waves, and with --run carries it out.\nExits with 1 if a node is left out. --ignore-daemonsets is implied.',
	maxParallel: 'The most nodes in a wave (default: as many as is safe)',
	acrossZones: 'Let a wave take nodes from several zones',
	accept: 'Admit this risk (repeatable, or a,b)',
	exec: 'Run this for each drained node, whose name is in $NODE',
	verify: 'Run this once a node is Ready again; it must succeed',
	waitReboot: 'Wait for each node to report a new boot ID',
	waitLimit:
		'How long a cordoned node waits for running Jobs and do-not-disrupt pods (default: --timeout; 0 is no wait)',
	deadline: 'Start no wave after this: 06:00, 2h or 2030-01-31T06:00Z',
	logs: "Where each node's log goes (default: under ~/.local/state/kubedrill)",
	takeOver: 'Resume a plan that another user or machine began',
	resume: 'Resume a plan that had another --exec, or was left over two weeks ago',
	save: 'Save the plan, to review and run later',
	load: 'Use a saved plan as it is; without --run, forecast it again',
	report: 'Also write a Markdown report',
	run: 'Carry the plan out, or resume it',
	soak: 'Watch each verified node for this long before uncordoning it',
	timeout: 'For each drain, wait and command (default: 15m; 0 is none)',
	changesApproved: (flag?: string) => `${flag ?? 'Naming nodes'} would change the plan that --load runs as approved.`,
	saveAnother: 'Make a new one with --save.',
	savesAndRuns: '--save is for a plan to be reviewed before it runs.',
	runAfterwards: 'Run it afterwards with --load FILE --run.',
	needsRun: (flag: string) => `${flag} has no meaning without --run, so nothing was done.`,
	addRun: 'Add --run to carry the plan out.',
	badDeadline: (text: string) => `"${text}" is not a deadline.`,
	deadlineHint: 'Write it like 06:00, 2h or 2030-01-31T06:00Z.',
	saved: (command: string) => `Saved. "${pasteable(command)}" carries it out.`,
	changed: 'Changed since it was saved',
	howToStop: (pid: number) => `"kill -USR2 ${pid}" stops after the wave that is under way.`,
	killing: 'Killing the command.',
	howToResume: (run: string) =>
		`The same command resumes it. "${pasteable(`kubedrill undo --run ${run}`)}" uncordons and forgets it.`,
	howToUncordon: (run: string) => `"${pasteable(`kubedrill undo --run ${run}`)}" uncordons the skipped nodes.`,
	logsAreIn: (folder: string) => `Each node's log is in ${folder}`,
	interrupted: 'Interrupted. What was cordoned stays so.',
	notCarriedOut: 'The plan was not carried out.',
};

const fr: typeof en = {
	description:
		'Ordonne une maintenance en vagues sûres, et l’exécute avec --run.\nSort avec le code 1 si un nœud est écarté. --ignore-daemonsets est implicite.',
	maxParallel: 'Nombre maximal de nœuds par vague (par défaut : autant que la sûreté le permet)',
	acrossZones: 'Autoriser une vague à prendre des nœuds dans plusieurs zones',
	accept: 'Admettre ce risque (répétable, ou a,b)',
	exec: 'Lancer ceci pour chaque nœud drainé, dont le nom est dans $NODE',
	verify: 'Lancer ceci quand un nœud est de nouveau Ready ; la commande doit réussir',
	waitReboot: 'Attendre que chaque nœud annonce un nouvel identifiant de démarrage',
	waitLimit:
		'Durée pendant laquelle un nœud cordonné attend les Jobs en cours et les pods à ne pas perturber (par défaut : --timeout ; 0 : aucune attente)',
	deadline: 'Ne commencer aucune vague après : 06:00, 2h ou 2030-01-31T06:00Z',
	logs: 'Où écrire le journal de chaque nœud (par défaut : sous ~/.local/state/kubedrill)',
	takeOver: 'Reprendre un plan commencé par un autre utilisateur ou une autre machine',
	resume: 'Reprendre un plan qui avait un autre --exec, ou délaissé depuis plus de deux semaines',
	save: 'Enregistrer le plan, pour le relire et l’exécuter plus tard',
	load: 'Utiliser un plan enregistré tel quel ; sans --run, en refaire la prévision',
	report: 'Écrire aussi un rapport Markdown',
	run: 'Exécuter le plan, ou le reprendre',
	soak: 'Observer chaque nœud vérifié pendant cette durée avant de le décordonner',
	timeout: 'Pour chaque drain, attente et commande (par défaut : 15m ; 0 pour aucune limite)',
	changesApproved: (flag) =>
		`${flag ?? 'Nommer des nœuds'} modifierait le plan que --load exécute tel qu’il a été approuvé.`,
	saveAnother: 'Faites-en un nouveau avec --save.',
	savesAndRuns: '--save sert à relire un plan avant de l’exécuter.',
	runAfterwards: 'Exécutez-le ensuite avec --load FICHIER --run.',
	needsRun: (flag) => `${flag} n’a pas de sens sans --run : rien n’a été fait.`,
	addRun: 'Ajoutez --run pour exécuter le plan.',
	badDeadline: (text) => `« ${text} » n’est pas une échéance.`,
	deadlineHint: 'Écrivez-la ainsi : 06:00, 2h ou 2030-01-31T06:00Z.',
	saved: (command) => `Enregistré. « ${pasteable(command)} » l’exécute.`,
	changed: 'Changements depuis l’enregistrement',
	howToStop: (pid) => `« kill -USR2 ${pid} » arrête le plan après la vague en cours.`,
	killing: 'Arrêt forcé de la commande.',
	howToResume: (run) =>
		`La même commande le reprend. « ${pasteable(`kubedrill undo --run ${run}`)} » décordonne les nœuds et l’oublie.`,
	howToUncordon: (run) => `« ${pasteable(`kubedrill undo --run ${run}`)} » décordonne les nœuds ignorés.`,
	logsAreIn: (folder) => `Le journal de chaque nœud est dans ${folder}`,
	interrupted: 'Interrompu. Ce qui a été cordonné le reste.',
	notCarriedOut: 'Le plan n’a pas été exécuté.',
};

export const words = inLanguage(en, fr);
