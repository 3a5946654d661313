import {accord, compte, counted, duration, duree, liste, listed} from '../grammar.ts';

type Reasons = Readonly<Record<string, string | undefined>>;

/* eslint-disable @typescript-eslint/naming-convention */
const reasons: Reasons = {
	PodFailurePolicy: 'a FailJob rule of its podFailurePolicy matches a pod that is stopped',
	BackoffLimitExceeded: 'a pod that is stopped counts as a failure, and it has no retry left under its backoffLimit',
	DeadlineExceeded: 'its activeDeadlineSeconds runs out before its pods are replaced',
	MaxFailedIndexesExceeded: 'more of its indexes fail than maxFailedIndexes allows',
};

const raisons: Reasons = {
	PodFailurePolicy: 'une règle FailJob de sa podFailurePolicy s’applique à un pod arrêté',
	BackoffLimitExceeded: 'un pod arrêté compte comme un échec, et son backoffLimit ne lui laisse plus d’essai',
	DeadlineExceeded: 'son activeDeadlineSeconds expire avant que ses pods soient remplacés',
	MaxFailedIndexesExceeded: 'il a plus d’index en échec que maxFailedIndexes n’en permet',
};
/* eslint-enable @typescript-eslint/naming-convention */

export const en = {
	'cause-job-fails': [
		'A Job that fails for good',
		'Let it finish first. For its next run, start its podFailurePolicy with an Ignore rule on DisruptionTarget.',
	],
	'job-fails': (id: string, reason: string) => `${id} fails for good: ${reasons[reason] ?? reason}.`,
	'job-indexes-fail': (id: string, indexes: readonly string[]) =>
		`${id} will end as failed: it does not run ${indexes.length === 1 ? 'index' : 'indexes'} ${listed(indexes)} again.`,
	'job-may-miss-deadline': (id: string, left: number, ran: number) =>
		`${id} fails unless it resumes where it stopped: its activeDeadlineSeconds leaves ${duration(left)} to redo ${duration(ran)} of work.`,
	'exit-code-decides': (id: string) =>
		`whether ${id} fails depends on how its containers exit: with 143 on SIGTERM, or with 137 when killed`,
	'job-work-lost': (id: string, pods: number, longest: number) =>
		`${id} loses the work of ${counted(pods, 'pod')}, which had run for ${pods > 1 ? 'up to ' : ''}${duration(longest)}.`,
};

export const fr: typeof en = {
	'cause-job-fails': [
		'Un Job qui échoue définitivement',
		'Laissez-le d’abord finir. Pour sa prochaine exécution, placez en tête de sa podFailurePolicy une règle Ignore sur DisruptionTarget.',
	],
	'job-fails': (id, reason) => `${id} échoue définitivement : ${raisons[reason] ?? reason}.`,
	'job-indexes-fail': (id, indexes) =>
		`${id} finira en échec : il ne relance pas ${accord(indexes.length, 'l’index', 'les index')} ${liste(indexes)}.`,
	'job-may-miss-deadline': (id, left, ran) =>
		`${id} échoue s’il ne reprend pas là où il s’est arrêté : son activeDeadlineSeconds laisse ${duree(left)} pour refaire ${duree(ran)} de travail.`,
	'exit-code-decides': (id) =>
		`l’échec de ${id} dépend du code de sortie de ses conteneurs : 143 sur SIGTERM, ou 137 s’ils sont tués`,
	'job-work-lost': (id, pods, longest) =>
		`${id} perd le travail de ${compte(pods, 'pod')}, en cours depuis ${duree(longest)}${pods > 1 ? ' au plus' : ''}.`,
};
