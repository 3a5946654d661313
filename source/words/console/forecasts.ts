// Forecasts, fixes and the audit.
import {inLanguage} from '../language.ts';

const en = {
	forecast: 'Forecast',
	forecasting: 'Forecasting',
	fixes: 'fixes',
	doIt: 'do it…',
	outage: 'outage',
	zoneOutage: 'zone outage',
	asked: (action: string) => `${action}?`,
	new: 'new',
	likely: 'likely',
	ready: 'Ready now→lowest→after: ',
	of: 'of',
	tried: (fix: string) => `Tried on a twin: ${fix}. f forecasts again, A audits, T goes back.`,
	noFix: 'No small change was found that a forecast confirms.',
	noFixFor: (subject: string) => `${subject}: no small change was found that a forecast confirms.`,
	nothingToFix: (action: string, verdict: string) =>
		`${action}: ${verdict}, with nothing to fix. f shows the forecast.`,
	pendingPod: (pod: string) => `Pending pod ${pod}`,
	provenFixes: 'Proven fixes',
	twinOnly: 'kubedrill applies them to a twin only.',
	tryOnTwin: 'try on a twin',
	or: 'or',
	where: 'WHERE',
	audit: (namespace: string | undefined, time: string) => `Audit of ${namespace ?? 'every drain'}, at ${time}`,
	allClear: 'Nothing stands in the way of any drain, or of losing any zone.',
	findingsToCome: 'The findings come once every node has been forecast.',
};

const fr: typeof en = {
	forecast: 'Prévision',
	forecasting: 'Prévision en cours',
	fixes: 'correctifs',
	doIt: 'exécuter…',
	outage: 'panne',
	zoneOutage: 'panne de zone',
	asked: (action) => `${action === 'outage' ? 'panne' : action} ?`,
	new: 'nouveau',
	likely: 'probable',
	ready: 'Prêts maintenant→au plus bas→après : ',
	of: 'sur',
	tried: (fix) => `Essayé sur un jumeau : ${fix}. f relance la prévision, A l’audit, T ramène au cluster.`,
	noFix: 'Aucune petite modification n’a été confirmée par une prévision.',
	noFixFor: (subject) => `${subject} : aucune petite modification n’a été confirmée par une prévision.`,
	nothingToFix: (action, verdict) => `${action} : ${verdict}, rien à corriger. f affiche la prévision.`,
	pendingPod: (pod) => `Pod en attente ${pod}`,
	provenFixes: 'Correctifs vérifiés',
	twinOnly: 'kubedrill ne les applique qu’à un jumeau.',
	tryOnTwin: 'essayer sur un jumeau',
	or: 'ou',
	where: 'OÙ',
	audit: (namespace, time) => `Audit de ${namespace ?? 'tous les drains'}, à ${time}`,
	allClear: 'Rien ne s’oppose à un drain, ni à la perte d’une zone.',
	findingsToCome: 'Les constats s’afficheront après la prévision de tous les nœuds.',
};

export const words = inLanguage(en, fr);
