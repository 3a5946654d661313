import {compte, counted} from '../grammar.ts';

const stopped = (text: string) => (/[.!?]$/.test(text) ? text : `${text}.`);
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
};
