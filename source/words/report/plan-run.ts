// A roll: its confirmation, its log and its summary.
import {accord, compte, counted, duration, duree, liste, listed} from '../grammar.ts';
import {inLanguage} from '../language.ts';

const en = {
	resuming: (run: string, time: string) => `Resuming run ${run}, begun ${time}.`,
	alreadyDone: (nodes: readonly string[]) => `Already done or replaced: ${listed(nodes, 12)}.`,
	eachWaveLike: 'Each wave is drained as the first is, and uncordoned once it is back:',
	runs: {
		before: (command: string) => `Runs before each node's drain: ${command}`,
		exec: (command: string) => `Runs for each node: ${command}`,
		verify: (command: string) => `Runs for each node, once it is back: ${command}`,
		gate: (command: string) => `Must pass after each wave: ${command}`,
	},
	names: (nodes: readonly string[]) => listed(nodes, 3),
	waiting: (pods: readonly string[], time: string, reason: string) =>
		`waiting${pods.length > 0 ? ` for ${listed(pods, 3)}` : ''} (${time}): ${reason}`,
	ownContext: (cluster: string) =>
		`In a command, kubectl follows its own current context. $KUBEDRILL_KUBECTL keeps to ${cluster}.`,
	doesNotRun: (command: string) => `Not run, as the cluster is simulated: ${command}`,
	upgrade: (count: string, build: string, others: ReadonlyArray<readonly [string, number]>) =>
		`${count} to ${build}.${others.length > 0 ? ` Still on ${listed(others.map(([name, nodes]) => `${name} (${nodes})`))}.` : ''}`,
	nothingLeft: 'No node is left to upgrade, so there is nothing to do.',
	evicts: (pods: number, workloads: readonly string[]) =>
		`It evicts ${counted(pods, 'pod')}${pods > 0 ? `, of ${listed(workloads, 8)}` : ''}.`,
	awaitsJobs: (jobs: readonly string[]) => `It first waits for ${listed(jobs, 8)}, up to --wait-limit.`,
	noWayBack: 'Evictions cannot be undone, and pods do not move back.',
	drain: (nodes: number) => `Drain ${counted(nodes, 'node')}`,
	wave: (number: number, total: number, nodes: readonly string[]) => `Wave ${number} of ${total}: ${listed(nodes, 12)}`,
	stages: {
		waiting: 'waiting',
		preparing: 'preparing',
		holding: 'waiting for pods',
		draining: 'draining',
		recovering: 'recovering',
		working: 'working',
		verifying: 'verifying',
		soaking: 'soaking',
		done: 'done',
		failed: 'failed',
		skipped: 'skipped',
	},
	stage: (stage: string, reason?: string) => (reason ? `${stage}: ${reason}` : stage),
	endings: {completed: 'Finished', stopped: 'Stopped', deadline: 'Stopped at the deadline'},
	summary: (ending: string, done: number, all: number, pace: string) =>
		`${ending}: ${done} of ${counted(all, 'node')} done, ${pace}.`,
	pace: (waves: number, time: number) => `${counted(waves, 'wave')} in ${duration(time)}`,
	troubled: (node: string, stage: string, isCordoned: boolean, reason: string) =>
		`${node} ${stage}${isCordoned ? ', left cordoned' : ''}: ${reason}`,
	notBegun: (nodes: readonly string[]) => `Not begun: ${listed(nodes, 12)}`,
	short: (workload: string, ready: number, desired: number) =>
		`${workload} is left with ${ready} of ${counted(desired, 'pod')} ready.`,
	auditColumns: ['', 'Before', 'After'],
	nodes: 'Nodes',
	zones: 'Zones',
	newFinding: (places: string, text: string) => `New${places && `, when ${places}`}: ${text}`,
	lastWave: 'No wave will start after this one.',
	lettingEnd: (nodes: readonly string[], key: string) =>
		`Stopping once the command has ended on ${listed(nodes)}. ${key} again offers to kill it.`,
	kill: (nodes: readonly string[]) => `Kill the command on ${listed(nodes)}?`,
	killWarning: 'It may be in the middle of an upgrade. A resume runs it again from its start.',
};

const fr: typeof en = {
	resuming: (run, time) => `Reprise de l’exécution ${run}, commencée le ${time}.`,
	alreadyDone: (nodes) =>
		`Déjà ${accord(nodes.length, 'traité ou remplacé', 'traités ou remplacés')} : ${liste(nodes, 12)}.`,
	eachWaveLike: 'Chaque vague est drainée comme la première, puis décordonnée à son retour :',
	runs: {
		before: (command) => `Lancé avant le drain de chaque nœud : ${command}`,
		exec: (command) => `Lancé pour chaque nœud : ${command}`,
		verify: (command) => `Lancé pour chaque nœud, à son retour : ${command}`,
		gate: (command) => `Doit réussir après chaque vague : ${command}`,
	},
	names: (nodes) => liste(nodes, 3),
	waiting: (pods, time, reason) => `attend${pods.length > 0 ? ` ${liste(pods, 3)}` : ''} (${time}) : ${reason}`,
	ownContext: (cluster) =>
		`Dans une commande, kubectl suit son propre contexte courant. $KUBEDRILL_KUBECTL s’en tient à ${cluster}.`,
	doesNotRun: (command) => `Non lancé, car le cluster est simulé : ${command}`,
	upgrade: (count, build, others) =>
		`${count} (${build}).${others.length > 0 ? ` Encore en ${liste(others.map(([name, nodes]) => `${name} (${nodes})`))}.` : ''}`,
	nothingLeft: 'Il ne reste aucun nœud à mettre à jour : il n’y a rien à faire.',
	evicts: (pods, workloads) => `Le plan évince ${compte(pods, 'pod')}${pods > 0 ? `, de ${liste(workloads, 8)}` : ''}.`,
	awaitsJobs: (jobs) => `Il attend d’abord ${liste(jobs, 8)}, jusqu’à --wait-limit.`,
	noWayBack: 'Une éviction ne s’annule pas, et les pods ne reviennent pas à leur place.',
	drain: (nodes) => `Drainer ${compte(nodes, 'nœud')}`,
	wave: (number, total, nodes) => `Vague ${number} sur ${total} : ${liste(nodes, 12)}`,
	stages: {
		waiting: 'en attente',
		preparing: 'préparation',
		holding: 'attend des pods',
		draining: 'drain',
		recovering: 'rétablissement',
		working: 'intervention',
		verifying: 'vérification',
		soaking: 'observation',
		done: 'terminé',
		failed: 'en échec',
		skipped: 'ignoré',
	},
	stage: (stage, reason) => (reason ? `${stage} : ${reason}` : stage),
	endings: {completed: 'Terminé', stopped: 'Arrêté', deadline: 'Arrêté à l’échéance'},
	summary: (ending, done, all, pace) =>
		`${ending} : ${compte(done, 'nœud traité', 'nœuds traités')} sur ${all}, ${pace}.`,
	pace: (waves, time) => `${compte(waves, 'vague')} en ${duree(time)}`,
	troubled: (node, stage, isCordoned, reason) => `${node} ${stage}${isCordoned ? ', laissé cordonné' : ''} : ${reason}`,
	notBegun: (nodes) => `${accord(nodes.length, 'Non commencé')} : ${liste(nodes, 12)}`,
	short: (workload, ready, desired) =>
		`${workload} reste à ${compte(ready, 'pod')} ${accord(ready, 'prêt')} sur ${desired}.`,
	auditColumns: ['', 'Avant', 'Après'],
	nodes: 'Nœuds',
	zones: 'Zones',
	newFinding: (places, text) => `Nouveau${places && ` (${places})`} : ${text}`,
	lastWave: 'Aucune vague ne commencera après celle-ci.',
	lettingEnd: (nodes, key) =>
		`Arrêt dès que la commande sera terminée sur ${liste(nodes)}. Un second ${key} propose de la tuer.`,
	kill: (nodes) => `Tuer la commande sur ${liste(nodes)} ?`,
	killWarning: 'Elle est peut-être en pleine mise à jour. Une reprise la relancera depuis le début.',
};

export const words = inLanguage(en, fr);
