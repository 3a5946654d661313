import {compte, counted, liste, listed} from '../grammar.ts';

export const en = {
	'title-challenge': 'Your turn',
	'title-set-up': 'Setting the scene',
	'challenge-named': (title: string) => `Challenge: ${title}`,
	'challenge-goal': (goal: string) => `Goal: ${goal}`,
	'challenge-to-reach': 'To reach:',
	'challenge-rules': 'Rules:',
	'challenge-hint': (number: number, count: number, hint: string) => `Hint ${number}/${count}: ${hint}`,
	'challenge-hints-left': (count: number) => counted(count, 'hint'),
	'challenge-more': 'all',
	'challenge-enter': 'Solve it with kubectl. Enter gives a hint, and Ctrl-C gives up.',
	'challenge-rule-broken': (rule: string, saw: string) => [
		`The rule "${rule}" was broken. Saw: ${saw}`,
		'Start the challenge again, and look for a way that keeps to it.',
	],
	'challenge-late': (title: string, saw: string) => `Time is up, and "${title}" is not reached. Saw: ${saw}`,
	'challenge-unattended': [
		'Nobody solved the challenge: on a simulated cluster, only the console’s keys can.',
		'Run it in a terminal without -o json, or on a live cluster with kubectl.',
	],
	'challenge-unfair': (rule: string, saw: string) => [
		`The rule "${rule}" is broken before the challenge begins. Saw: ${saw}`,
		'Make an earlier step expect it.',
	],
	'challenge-nothing-to-do': [
		'The goal is reached before the challenge begins.',
		'Make an earlier step expect the fault.',
	],
	'challenge-passed-over': 'Not played, on the way to a later step.',
	'challenge-not-followed': [
		'A challenge sets itself up and judges its own rules, so it cannot be followed.',
		'Run it without --follow.',
	],
	'challenge-no-probe': 'A challenge cannot judge a probe. Put that claim in the scenario’s own invariants.',
	'challenge-no-expect': 'A challenge needs expect: the checkpoints that say when its goal is reached.',

	'saw-no-object': (wasThere: boolean): string => (wasThere ? 'deleted' : 'no such object'),
	'saw-recreated': 'deleted and created again',
	'saw-changed': (parts: readonly string[]) => (parts.length > 0 ? `${listed(parts)} changed` : 'unchanged'),
	'saw-replicas': (count: number) => counted(count, 'replica'),
	'saw-requires': (count: number) => `the budget requires ${counted(count, 'pod')}`,

	'yaml-quote-colon': (mended: string) => `Text with ": " in it must be in quotes. Write: ${mended}`,
	'yaml-quote-start': (mark: string, mended: string) =>
		`Text that starts with ${mark} must be in quotes. Write: ${mended}`,
	'yaml-quote-flow': (mended: string) => `Between { and }, text with punctuation must be in quotes. Write: ${mended}`,
};

export const fr: typeof en = {
	'title-challenge': 'À vous de jouer',
	'title-set-up': 'Mise en place',
	'challenge-named': (title) => `Défi : ${title}`,
	'challenge-goal': (goal) => `Objectif : ${goal}`,
	'challenge-to-reach': 'À obtenir :',
	'challenge-rules': 'Règles :',
	'challenge-hint': (number, count, hint) => `Indice ${number}/${count} : ${hint}`,
	'challenge-hints-left': (count) => compte(count, 'indice'),
	'challenge-more': 'tout',
	'challenge-enter': 'Résolvez-le avec kubectl. Entrée donne un indice, Ctrl-C abandonne.',
	'challenge-rule-broken': (rule, saw) => [
		`La règle « ${rule} » a été enfreinte. Observé : ${saw}`,
		'Relancez le défi, et cherchez une solution qui la respecte.',
	],
	'challenge-late': (title, saw) => `Le temps est écoulé, et « ${title} » n’est pas atteint. Observé : ${saw}`,
	'challenge-unattended': [
		'Personne n’a résolu le défi : sur un cluster simulé, il se joue au clavier, dans la console.',
		'Lancez-le dans un terminal sans -o json, ou sur un cluster réel avec kubectl.',
	],
	'challenge-unfair': (rule, saw) => [
		`La règle « ${rule} » est enfreinte avant le début du défi. Observé : ${saw}`,
		'Attendez-la avec expect dans une étape précédente.',
	],
	'challenge-nothing-to-do': [
		'L’objectif est atteint avant le début du défi.',
		'Attendez la panne avec expect dans une étape précédente.',
	],
	'challenge-passed-over': 'Non joué, en route vers une étape ultérieure.',
	'challenge-not-followed': [
		'Un défi se met en place et juge ses règles lui-même : il ne peut pas être suivi.',
		'Lancez-le sans --follow.',
	],
	'challenge-no-probe': 'Un défi ne peut pas juger une sonde. Placez cette condition dans les invariants du scénario.',
	'challenge-no-expect': 'Un défi a besoin de expect : les points de contrôle qui disent quand l’objectif est atteint.',

	'saw-no-object': (wasThere) => (wasThere ? 'supprimé' : 'objet introuvable'),
	'saw-recreated': 'supprimé puis recréé',
	'saw-changed': (parts) => (parts.length > 0 ? `modification de ${liste(parts)}` : 'inchangé'),
	'saw-replicas': (count) => compte(count, 'réplica'),
	'saw-requires': (count) => `le budget exige ${compte(count, 'pod')}`,

	'yaml-quote-colon': (mended) => `Un texte qui contient « : » doit être entre guillemets droits. Écrivez : ${mended}`,
	'yaml-quote-start': (mark, mended) =>
		`Un texte qui commence par ${mark} doit être entre guillemets droits. Écrivez : ${mended}`,
	'yaml-quote-flow': (mended) =>
		`Entre { et }, un texte ponctué doit être entre guillemets droits. Écrivez : ${mended}`,
};
