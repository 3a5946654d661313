import {compte, counted, liste, listed} from '../grammar.ts';
import {inLanguage} from '../language.ts';

const en = {
	planning: 'Planning',
	acceptRisk: 'Accept a risk, and plan again',
	howToAccept: 'Name a workload, as in shop/Deployment/web, or a cause from the brackets.',
	accept: 'Accept:',
	planAgain: 'plan again',
	surge: 'A surge would help',
	withSurge: 'plan again with --surge',
	orAccept: 'accept a risk',
	howToRun: 'Enter on a wave runs the plan. On a node that is left out, it accepts a risk.',
	title: (summary: string) => `Plan: ${summary}`,
	columns: {wave: 'WAVE', state: 'STATE', nodes: 'NODES'},
	nodes: (nodes: readonly string[]) => listed(nodes, 12),
	none: 'none',
	wave: (number: number) => `wave ${number}`,
	waveOf: (number: number, total: number) => `wave ${number} of ${total}`,
	accepted: (text: string) => `Accepted: ${text}`,
	question: (nodes: number) => `Drain ${counted(nodes, 'node')}, wave by wave?`,
	cannotGoOn: (nodes: readonly string[]) => `${listed(nodes) || 'The plan'} cannot go on`,
	staysCordoned: 'What was cordoned stays so. A plan that is stopped can be resumed.',
	decisions: {retry: 'retry', skip: 'skip', stop: 'stop'},
	yourTurn: (nodes: readonly string[]) => `Drained: ${listed(nodes, 3)}. Do your work, then press n.`,
	kill: 'kill it',
	letEnd: 'let it end',
};

const fr: typeof en = {
	planning: 'Planification',
	acceptRisk: 'Accepter un risque, et refaire le plan',
	howToAccept: 'Nommez un workload, comme shop/Deployment/web, ou une cause entre crochets.',
	accept: 'Accepter :',
	planAgain: 'refaire le plan',
	surge: 'Un renfort serait utile',
	withSurge: 'refaire le plan avec --surge',
	orAccept: 'accepter un risque',
	howToRun: 'Entrée sur une vague exécute le plan. Sur un nœud écarté, elle accepte un risque.',
	title: (summary) => `Plan : ${summary}`,
	columns: {wave: 'VAGUE', state: 'ÉTAT', nodes: 'NŒUDS'},
	nodes: (nodes) => liste(nodes, 12),
	none: 'aucune',
	wave: (number) => `vague ${number}`,
	waveOf: (number, total) => `vague ${number} sur ${total}`,
	accepted: (text) => `Accepté : ${text}`,
	question: (nodes) => `Drainer ${compte(nodes, 'nœud')}, vague par vague ?`,
	cannotGoOn: (nodes) =>
		nodes.length > 0 ? `Impossible de continuer sur ${liste(nodes)}` : 'Le plan ne peut pas continuer',
	staysCordoned: 'Ce qui a été cordonné le reste. Un plan arrêté peut être repris.',
	decisions: {retry: 'réessayer', skip: 'ignorer', stop: 'arrêter'},
	yourTurn: (nodes) => `Drain terminé : ${liste(nodes, 3)}. Intervenez, puis appuyez sur n.`,
	kill: 'la tuer',
	letEnd: 'la laisser finir',
};

export const words = inLanguage(en, fr);
