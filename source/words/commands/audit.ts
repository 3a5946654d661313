// An audit as a gate: its flags, and what it says of a baseline and of accepted risks.
import {accord, compte, counted} from '../grammar.ts';
import {inLanguage} from '../language.ts';

type Counts = Record<'new' | 'worse' | 'known' | 'chance' | 'accepted' | 'fixed', number>;

const told = (parts: ReadonlyArray<string | false>) => parts.filter(Boolean).join(', ');

const en = {
	baseline: 'Fail only on findings that this earlier "audit -o json" does not have',
	acceptFile: 'Admit the risks that this file lists, each with a reason, an owner and an expiry (repeatable)',
	passed: 'PASSED',
	failed: 'FAILED',
	sinceBaseline: (counts: Counts) =>
		`${told([
			counted(counts.new, 'new finding'),
			counts.worse > 0 && `${counts.worse} worse`,
			`${counts.known} known`,
			counts.chance > 0 && `${counts.chance} by chance`,
			counts.accepted > 0 && `${counts.accepted} accepted`,
			`${counts.fixed} fixed`,
		])}.`,
	afterAccepting: (counts: Counts) => `${counted(counts.accepted, 'finding')} accepted, ${counts.new} not.`,
	isNew: 'New since the baseline.',
	isWorse: (was: string) => `Worse than in the baseline, where it was ${was}.`,
	isKnown: 'Known from the baseline.',
	isChance: 'Not in the baseline, but it comes of where the pods happen to be.',
	known: 'Known from the baseline',
	chance: 'Not counted: these come of where the pods happen to be',
	fixed: 'Fixed since the baseline',
	lapses: 'Entries that accept nothing',
	columns: ['Verdict', 'Cause', 'Workload', 'When'],
	scopes: {drain: 'drain', zone: 'zone loss'},
	warning: 'WARNING',
	futureDrains: 'Future drains, once this is applied',
};

const fr: typeof en = {
	baseline: 'N’échouer que sur les constats absents de cet ancien « audit -o json »',
	acceptFile: 'Admettre les risques de ce fichier, chacun avec un motif, un responsable et une échéance (répétable)',
	passed: 'RÉUSSITE',
	failed: 'ÉCHEC',
	sinceBaseline: (counts) =>
		`${told([
			compte(counts.new, 'nouveau constat', 'nouveaux constats'),
			counts.worse > 0 && compte(counts.worse, 'aggravé'),
			compte(counts.known, 'connu'),
			counts.chance > 0 && compte(counts.chance, 'fortuit'),
			counts.accepted > 0 && compte(counts.accepted, 'accepté'),
			compte(counts.fixed, 'corrigé'),
		])}.`,
	afterAccepting: (counts) =>
		`${compte(counts.accepted, 'constat accepté', 'constats acceptés')}, ${counts.new} non ${accord(counts.new, 'accepté')}.`,
	isNew: 'Nouveau depuis la référence.',
	isWorse: (was) => `Plus grave que dans la référence, où le verdict était « ${was} ».`,
	isKnown: 'Connu de la référence.',
	isChance: 'Absent de la référence, mais dû au hasard du placement des pods.',
	known: 'Connus de la référence',
	chance: 'Non comptés : ils tiennent au hasard du placement des pods',
	fixed: 'Corrigés depuis la référence',
	lapses: 'Entrées qui n’acceptent rien',
	columns: ['Verdict', 'Cause', 'Workload', 'Cas'],
	scopes: {drain: 'drain', zone: 'perte de zone'},
	warning: 'ATTENTION',
	futureDrains: 'Futurs drains, une fois ceci appliqué',
};

export const words = inLanguage(en, fr);
