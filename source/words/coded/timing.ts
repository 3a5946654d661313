import {duration, duree, liste, listed} from '../grammar.ts';

export const en = {
	'may-outlast-timeout': (pods: string[], grace: number) =>
		`${listed(pods, 3)} may still be there at the timeout, if pods start slowly or use their grace period (${duration(grace)}).`,
	'recovery-stopped': (id: string, ready: number, owed: number, why: string) =>
		`${id} was on its way to ${owed} ready, and would end at ${ready}: ${why}`,
	'already-under-way': (ids: readonly string[]) =>
		`${listed(ids, 3)}: pods are already starting, stopping or due for eviction. That goes on beside the action.`,
	'times-out': 'it does not complete in time',
	'with-time-at-zero': (counts: string, time: number) => `${counts}; ${duration(time)} at zero`,
	takes: (time: number, sources: readonly string[]) =>
		[`About ${duration(time)}, recovery included.`, ...sources].join(' '),
	'start-observed': (id: string, time: number) =>
		`The slowest to start is ${id}: ${duration(time)}, going by its pods.`,
	'start-probes': (id: string, time: number) =>
		`The slowest to start is ${id}: ${duration(time)}, going by its probes.`,
	'start-typical': (id: string, time: number) =>
		`${id} is taken to start in ${duration(time)}, as is typical of this cluster.`,
	'start-assumed': (_id: string, time: number) => `Pods are assumed to start in ${duration(time)}.`,
	'stop-sleeps': (id: string, time: number) => `The preStop hook of ${id} sleeps for ${duration(time)}.`,
	'stop-may-linger': (time: number) => `A pod that ignores SIGTERM may take ${duration(time)} to stop.`,
};

export const fr: typeof en = {
	'may-outlast-timeout': (pods, grace) =>
		`Le délai peut expirer avant le départ de ${liste(pods, 3)}, si les pods démarrent lentement ou épuisent leur délai de grâce (${duree(grace)}).`,
	'recovery-stopped': (id, ready, owed, why) =>
		`Le nombre de pods prêts de ${id} allait atteindre ${owed}, et resterait à ${ready} : ${why}`,
	'already-under-way': (ids) =>
		`${liste(ids, 3)} : des pods démarrent, s’arrêtent ou vont être évincés. Cela se poursuit pendant l’opération.`,
	'times-out': 'l’opération n’aboutit pas dans le délai',
	'with-time-at-zero': (counts, time) => `${counts} ; ${duree(time)} à zéro`,
	takes: (time, sources) => [`Environ ${duree(time)}, rétablissement compris.`, ...sources].join(' '),
	'start-observed': (id, time) => `Le plus lent à démarrer est ${id} : ${duree(time)}, d’après ses pods.`,
	'start-probes': (id, time) => `Le plus lent à démarrer est ${id} : ${duree(time)}, d’après ses sondes.`,
	'start-typical': (id, time) => `On suppose que ${id} démarre en ${duree(time)}, durée habituelle dans ce cluster.`,
	'start-assumed': (_id, time) => `On suppose que les pods démarrent en ${duree(time)}.`,
	'stop-sleeps': (id, time) => `Le hook preStop de ${id} attend ${duree(time)}.`,
	'stop-may-linger': (time) => `Un pod qui ignore SIGTERM peut mettre ${duree(time)} à s’arrêter.`,
};
