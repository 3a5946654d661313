import {accord, didYouMean, duration, duree, liste, listed, pasteable, vouliezVous} from '../grammar.ts';

export const en = {
	'never-accepted': (cause: string) => [`"${cause}" cannot be accepted.`, 'Mend it, or leave those nodes out.'],
	'nothing-to-accept': (word: string, nearest: string | undefined) => [
		`"${word}" is neither a workload nor a cause.`,
		didYouMean(nearest) ??
			`Name a workload like shop/Deployment/web, or a cause that "${pasteable('kubedrill audit')}" shows.`,
	],
	'accept-is-ambiguous': (word: string, ids: string[]) => [
		`"${word}" could be ${listed(ids)}.`,
		'Name one of them in full.',
	],
	'planning-waves': 'Planning waves',
	'risk-with-cause': (risk: string, cause: string) => `${risk} [${cause}]`,
	'node-left-out': (risks: string[]) => risks.join(' '),
	'warning-on-nodes': (warning: string, nodes: string[]) => `${warning} (${listed(nodes)}).`,
	'job-restarts': (id: string) =>
		`${id} is a running Job: it is waited for up to --wait-limit, then evicted, and starts its work again`,
	'slow-to-stop': (id: string, time: number) => `${id} may take ${duration(time)} to stop`,
	'annotation-awaited': (id: string, annotation: string) =>
		`${id} is annotated ${annotation}: it is waited for up to --wait-limit, then evicted`,
	'left-cordoned-as-found': (nodes: string[]) => `Already cordoned, and left so: ${listed(nodes)}.`,
};

export const fr: typeof en = {
	'never-accepted': (cause) => [`« ${cause} » ne peut pas être accepté.`, 'Corrigez-le, ou laissez ces nœuds de côté.'],
	'nothing-to-accept': (word, nearest) => [
		`« ${word} » n’est ni un workload ni une cause.`,
		vouliezVous(nearest) ??
			`Nommez un workload, comme shop/Deployment/web, ou une cause affichée par « ${pasteable('kubedrill audit')} ».`,
	],
	'accept-is-ambiguous': (word, ids) => [
		`« ${word} » désigne à la fois ${liste(ids)}.`,
		'Donnez le nom complet de l’un d’eux.',
	],
	'planning-waves': 'Calcul des vagues',
	'risk-with-cause': (risk, cause) => `${risk} [${cause}]`,
	'node-left-out': (risks) => risks.join(' '),
	'warning-on-nodes': (warning, nodes) => `${warning} (${liste(nodes)}).`,
	'job-restarts': (id) =>
		`${id} est un Job en cours : il est attendu jusqu’à --wait-limit, puis évincé, et reprend son travail au début`,
	'slow-to-stop': (id, time) => `${id} peut mettre ${duree(time)} à s’arrêter`,
	'annotation-awaited': (id, annotation) =>
		`${id} porte l’annotation ${annotation} : il est attendu jusqu’à --wait-limit, puis évincé`,
	'left-cordoned-as-found': (nodes) =>
		`${accord(nodes.length, 'Déjà cordonné, et laissé ainsi', 'Déjà cordonnés, et laissés ainsi')} : ${liste(nodes)}.`,
};
