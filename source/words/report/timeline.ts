// The timeline, in the console and as `kubedrill replay` prints it.
import {compte, counted, duree} from '../grammar.ts';
import {inLanguage} from '../language.ts';

const en = {
	/** A verb is stored as an English code, which is shown as it is unless it is here. */
	verbs: new Map<string, string>(),
	verbWidth: 9,
	causes: {eviction: 'evicted', preemption: 'preempted', 'node-failure': 'node lost', deletion: 'deleted'},
	outcomes: {lost: 'lost', terminating: 'terminating', gone: 'gone', starting: 'starting', readyIn: 'ready in'},
	ready: 'ready',
	low: 'low',
	notReplaced: 'not replaced',
	readyAfter: (seconds: number) => `, ready after ${seconds}s`,
	restarted: (count: number) => counted(count, 'restart'),
	replayOf: (cluster: string) => `REPLAY of ${cluster}`,
};

const fr: typeof en = {
	verbs: new Map(
		Object.entries({
			cordon: 'cordonné',
			uncordon: 'décordonné',
			untaint: 'taint ôté',
			down: 'en panne',
			up: 'rétabli',
			nominated: 'désigné',
			failing: 'en échec',
			rejected: 'rejeté',
			waiting: 'attend',
			blocked: 'bloqué',
			left: 'laissé',
			checked: 'vérifié',
			differs: 'écart',
			cancelled: 'interrompu',
			fix: 'correctif',
			wave: 'vague',
			upgrade: 'plateforme',
			step: 'étape',
			eviction: 'éviction',
			preemption: 'préemption',
			'node-failure': 'panne',
			deletion: 'suppression',
		}),
	),
	verbWidth: 10,
	causes: {eviction: 'évincé', preemption: 'préempté', 'node-failure': 'nœud perdu', deletion: 'supprimé'},
	outcomes: {lost: 'perdu', terminating: 's’arrête', gone: 'parti', starting: 'démarre', readyIn: 'prêt en'},
	ready: 'prêts',
	low: 'min',
	notReplaced: 'non remplacé',
	readyAfter: (seconds) => `, prêt après ${duree(seconds * 1000)}`,
	restarted: (count) => compte(count, 'redémarrage'),
	replayOf: (cluster) => `RELECTURE de ${cluster}`,
};

export const words = inLanguage(en, fr);
