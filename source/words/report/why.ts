import {
	accord,
	compte,
	counted,
	didYouMean,
	duration,
	duree,
	liste,
	listed,
	pasteable,
	vouliezVous,
} from '../grammar.ts';
import {inLanguage} from '../language.ts';

type Names = readonly string[];

const instant = (time: number) => new Date(time).toISOString().replace(/\.\d+/, '');

const en = {
	waiting: (pod: string, fits: number, all: number) =>
		`${pod} has no node, and fits ${fits || 'none'} of ${counted(all, 'node')}.`,
	placed: (pod: string, node: string, others: number) =>
		`${pod} is on ${node}. Taken off it, it fits ${others === 0 ? 'no other node' : counted(others, 'other node')}.`,
	nodes: (names: Names, isLikely = false) => listed(names, 3) + (isLikely ? ' (likely)' : ''),
	alike: (count: number, node: string) => `${counted(count, 'node')} that break the same rules as ${node}`,
	moreFit: (count: number) => `and ${counted(count, 'more node')} where it fits`,
	moreRefuse: (count: number) => `and ${counted(count, 'more node')} that break other combinations of rules`,
	score: (total: number, points: Names) => `score ${total}: ${points.join(', ')}`,
	rules: {
		taints: 'taints',
		nodeAffinity: 'node affinity',
		spread: 'spread',
		podAffinity: 'pod affinity',
		freeResources: 'free resources',
		balance: 'balance',
		images: 'images',
	},
	noPreemption: {
		never: 'It may not preempt: its preemptionPolicy is Never.',
		waiting: 'It has already preempted, and waits for the victims to stop.',
		useless: 'Preemption would not help.',
	},
	preempts: (node: string, victims: Names) =>
		`Preemption would make room on ${node} by evicting ${listed(victims, 10)}.`,
	overrides: (count: number) => `That overrides the disruption budget of ${counted(count, 'pod')}.`,
	ties: (count: number) => `The scheduler may instead pick ${counted(count, 'other node')}, at the same cost.`,
	unknown: (text: string) => `Unknown: ${text}`,
	failingColumns: ['FAILING', 'NODE', 'REASON'],
	moreAlike: (count: number) => `and ${count} more alike`,
	waits: 'waiting',
	failed: 'failed',
	outOfTime: 'The search for a fix ran out of time.',
	nothingWaits: 'No pod is waiting for a node. Name one to see where else it could go.',

	description:
		'Says, node by node, why a pod fits or not, and whom it would preempt. For a running pod: where else it could go. By default, every pod that has no node or is failing.',
	noPod: (key: string) => `There is no pod ${key}.`,
	didYouMean,
	howToName: () => `Name it as NAMESPACE/POD. "${pasteable('kubectl get pods -A')}" lists them.`,

	node: 'Explain the drain of this node, whoever runs it: each pod that is left, and what holds it. Repeatable',
	nodeAlone: '--node explains every pod on a node, so it takes no pod and no --namespace.',
	podsLeft: (node: string, count: number) =>
		count === 0 ? `${node} has no pod left to drain.` : `${node} has ${counted(count, 'pod')} left to drain.`,
	cordoned: (isCordoned: boolean, by: string | undefined, since: string | undefined) =>
		`${isCordoned ? 'Cordoned' : 'Tainted for removal'}${by ? ` by ${by}` : ''}${since ? ` ${since}` : ''}.${by ? '' : ' Nothing records by whom.'}`,
	since: (at: number, age: number) => `at ${instant(at)}, ${duration(age)} ago`,
	notCordoned: 'It is not cordoned. This is what a drain would meet.',
	endsIn: (time: number, isAtMost: boolean) => `${isAtMost ? 'At most' : 'About'} ${duration(time)} to go.`,
	step: (isFirst: boolean, isProven: boolean) => `${isFirst ? 'Next' : 'Or'}${isProven ? ' (proven)' : ''}`,
	sameSteps: 'Next: as above.',
	waited: (elapsed: number, timeout: number | undefined, left: number) =>
		`${duration(elapsed)} so far, ${timeout ? `${duration(left)} left of the ${duration(timeout)} timeout` : 'no timeout'}`,

	title: (pod: string) => `Why ${pod}`,
	whichPod: (list: string) => `Why which pod? ${list}`,
	asItWas: 'As the cluster was when you asked.',
	deleted: 'This pod has been deleted.',
};

const fr: typeof en = {
	waiting: (pod, fits, all) =>
		`${pod} n’a pas de nœud, et ${fits === 0 ? 'ne tient sur aucun' : `tient sur ${fits}`} (${compte(all, 'nœud')} en tout).`,
	placed: (pod, node, others) =>
		`${pod} est sur ${node}. Une fois retiré, il ${others === 0 ? 'ne tient sur aucun autre nœud' : `tient sur ${compte(others, 'autre nœud', 'autres nœuds')}`}.`,
	nodes: (names, isLikely) => liste(names, 3) + (isLikely ? ` (${accord(names.length, 'probable')})` : ''),
	alike: (count, node) => `${compte(count, 'nœud')} qui enfreignent les mêmes règles que ${node}`,
	moreFit: (count) => `et ${compte(count, 'autre nœud', 'autres nœuds')} où il tient`,
	moreRefuse: (count) =>
		`et ${compte(count, 'autre nœud qui enfreint', 'autres nœuds qui enfreignent')} d’autres combinaisons de règles`,
	score: (total, points) => `score ${total} : ${points.join(', ')}`,
	rules: {
		taints: 'taints',
		nodeAffinity: 'affinité de nœud',
		spread: 'répartition',
		podAffinity: 'affinité de pod',
		freeResources: 'ressources libres',
		balance: 'équilibre',
		images: 'images',
	},
	noPreemption: {
		never: 'Il ne peut pas préempter : sa preemptionPolicy est Never.',
		waiting: 'Il a déjà préempté, et attend l’arrêt des victimes.',
		useless: 'La préemption n’y changerait rien.',
	},
	preempts: (node, victims) => `La préemption ferait de la place sur ${node} en évinçant ${liste(victims, 10)}.`,
	overrides: (count) => `Cela passe outre au budget de perturbation de ${compte(count, 'pod')}.`,
	ties: (count) => `À coût égal, le scheduler peut aussi choisir ${compte(count, 'autre nœud', 'autres nœuds')}.`,
	unknown: (text) => `Incertain : ${text}`,
	failingColumns: ['EN ÉCHEC', 'NŒUD', 'RAISON'],
	moreAlike: (count) => `et ${compte(count, 'autre')} de même`,
	waits: 'attend',
	failed: 'échoué',
	outOfTime: 'Le temps a manqué pour chercher un correctif.',
	nothingWaits: 'Aucun pod n’attend de nœud. Nommez-en un pour voir où il pourrait aussi aller.',

	description:
		'Dit, nœud par nœud, pourquoi un pod y tient ou non, et qui il préempterait. Pour un pod déjà placé : où il pourrait aussi aller. Par défaut, tous les pods sans nœud ou en échec.',
	noPod: (key) => `Le pod ${key} n’existe pas.`,
	didYouMean: vouliezVous,
	howToName: () => `Désignez-le par NAMESPACE/POD. « ${pasteable('kubectl get pods -A')} » en donne la liste.`,

	node: 'Explique le drain de ce nœud, qui que ce soit qui le mène : chaque pod restant, et ce qui le retient. Répétable',
	nodeAlone: '--node explique tous les pods d’un nœud : il ne prend ni pod ni --namespace.',
	podsLeft: (node, count) =>
		count === 0
			? `Il ne reste aucun pod à évincer de ${node}.`
			: `Il reste ${compte(count, 'pod')} à évincer de ${node}.`,
	cordoned: (isCordoned, by, since) =>
		`${isCordoned ? 'Cordonné' : 'Marqué pour retrait'}${by ? ` par ${by}` : ''}${since ? ` ${since}` : ''}.${by ? '' : ' Rien n’indique par qui.'}`,
	since: (at, age) => `le ${instant(at)}, il y a ${duree(age)}`,
	notCordoned: 'Il n’est pas cordonné. Voici ce qu’un drain rencontrerait.',
	endsIn: (time, isAtMost) => `Encore ${duree(time)} ${isAtMost ? 'au plus' : 'environ'}.`,
	step: (isFirst, isProven) => `${isFirst ? 'À faire' : 'Ou bien'}${isProven ? ' (prouvé)' : ''}`,
	sameSteps: 'À faire : comme ci-dessus.',
	waited: (elapsed, timeout, left) =>
		`depuis ${duree(elapsed)}, ${timeout ? `reste ${duree(left)} sur un délai de ${duree(timeout)}` : 'sans délai limite'}`,

	title: (pod) => `Pourquoi ${pod}`,
	whichPod: (list) => `Pourquoi : quel pod ? ${list}`,
	asItWas: 'D’après l’état du cluster au moment de votre question.',
	deleted: 'Ce pod a été supprimé.',
};

export const words = inLanguage(en, fr);

/** For a run's JSON, which is in English whatever the locale. */
export const wordsIn = {en, fr};
