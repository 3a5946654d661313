import {compte, counted, duration, duree} from '../grammar.ts';

const faults = new Map([
	['refused', 'connection refused'],
	['reset', 'connection reset'],
	['timeout', 'timeout'],
	['tls', 'TLS error'],
	['dns', 'name not resolved'],
	['unreachable', 'host unreachable'],
	['garbled', 'not an HTTP answer'],
]);

const echecs = new Map([
	['refused', 'connexion refusée'],
	['reset', 'connexion réinitialisée'],
	['timeout', 'délai dépassé'],
	['tls', 'erreur TLS'],
	['dns', 'nom non résolu'],
	['unreachable', 'hôte injoignable'],
	['garbled', 'réponse non HTTP'],
]);

export const en = {
	'probe-fault': (fault: string) => faults.get(fault) ?? `status ${fault}`,
	'probe-not-http': (text: string) => [
		`A probe needs an http or https URL, and "${text}" is not one.`,
		'For example: http://shop.example.com/healthz',
	],
	'probe-fails-at-start': (url: string, fault: string) => [
		`The probe ${url} fails before the start (${fault}). Nothing was changed.`,
		'It must answer from this machine within 2s, with a status from 200 to 399.',
	],
	'probe-too-long-down': (url: string, limit: number, fault: string) =>
		`Stopped: ${url} was down (${fault}) for more than the ${duration(limit)} of --max-downtime.`,
	'probe-node-given-back': 'given back, with no work done on it',
	'probe-unknown': 'No probe has that name. Declare its URL under "probes", or write "all".',
	'probe-checkpoint-failed': (title: string, saw: string) => `"${title}" does not hold: ${saw}`,
	'probe-name-reserved': '"all" stands for every probe of the run, so no probe can have that name.',
	'saw-probe': (url: string, failures: number, requests: number, downtime: number) =>
		`${url}: ${failures} of ${counted(requests, 'request')} failed, down ${duration(downtime)}`,
	'saw-probe-failing': (figures: string, fault: string) => `${figures}, failing now (${fault})`,
	'saw-probe-simulated': 'not checked: a simulated cluster sends no request',
	'saw-probe-none': 'not checked: no such probe is asked in this run',
};

export const fr: typeof en = {
	'probe-fault': (fault) => echecs.get(fault) ?? `statut ${fault}`,
	'probe-not-http': (text) => [
		`Une sonde demande une URL http ou https, et « ${text} » n’en est pas une.`,
		'Par exemple : http://shop.example.com/healthz',
	],
	'probe-fails-at-start': (url, fault) => [
		`La sonde ${url} échoue avant même le début (${fault}). Rien n’a été modifié.`,
		'Elle doit répondre à cette machine en moins de 2 s, avec un statut de 200 à 399.',
	],
	'probe-too-long-down': (url, limit, fault) =>
		`Arrêt : ${url} a été indisponible (${fault}) au-delà de la limite de ${duree(limit)} fixée par --max-downtime.`,
	'probe-node-given-back': 'remis en service, sans intervention',
	'probe-unknown': 'Aucune sonde ne porte ce nom. Déclarez son URL sous « probes », ou écrivez « all ».',
	'probe-checkpoint-failed': (title, saw) => `« ${title} » est en échec : ${saw}`,
	'probe-name-reserved': '« all » désigne toutes les sondes de l’exécution : aucune ne peut porter ce nom.',
	'saw-probe': (url, failures, requests, downtime) =>
		`${url} : ${compte(failures, 'échec')} sur ${compte(requests, 'requête')}, indisponible ${duree(downtime)}`,
	'saw-probe-failing': (figures, fault) => `${figures}, en échec actuellement (${fault})`,
	'saw-probe-simulated': 'non vérifié : un cluster simulé n’envoie aucune requête',
	'saw-probe-none': 'non vérifié : cette exécution n’interroge aucune sonde de ce genre',
};
