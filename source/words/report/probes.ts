import {compte, counted, duration, duree} from '../grammar.ts';
import {inLanguage} from '../language.ts';

const en = {
	probe: 'Ask this http or https URL five times a second, until recovery; repeatable',
	maxDowntime: 'Stop and clean up once a probe has been down for longer than this in all',
	needsProbe: '--max-downtime means nothing without a probe.',
	addProbe: 'Add --probe URL.',
	notInDryRun: '--probe means nothing with --dry-run, which changes nothing.',
	needsConsole: '--probe needs the console, which needs a terminal and no -o.',
	useCommand: 'In a script, give it to drain, run or plan --run.',
	title: 'Probes',
	willAsk: (url: string) => `It will request ${url} five times a second, from this machine.`,
	willStop: (limit: number) => `It stops and cleans up once a probe has been down for more than ${duration(limit)}.`,
	awaiting: 'Waiting for the replacements and the probes…',
	gaveUp: '--timeout ran out before they had recovered.',
	simulated: (url: string) => `${url}: not asked, since a simulated cluster sends no request`,
	unasked: (url: string) => `${url}: not asked`,
	answered: (url: string, requests: number) => `${url}: ${counted(requests, 'request')}, none failed`,
	failed: (url: string, failures: number, requests: number, downtime: number) =>
		`${url}: down for ${duration(downtime)}, ${failures} of ${counted(requests, 'request')} failed`,
	stillFailing: 'still failing at the end',
	wentDown: (url: string, fault: string) => `probe ${url} fails: ${fault}`,
	cameBack: (url: string) => `probe ${url} answers again`,
	undone: 'The cordons of this drain were lifted. Evicted pods do not move back.',
	moves: 'moves',
	gap: 'gap',
	up: 'up',
	down: 'down',
	inAll: (downtime: string) => `down ${downtime}`,
	unsent: 'simulated: no request is sent',
};

const fr: typeof en = {
	probe: 'Interroger cette URL http ou https cinq fois par seconde, jusqu’au rétablissement ; répétable',
	maxDowntime: 'Arrêter et nettoyer dès que l’indisponibilité cumulée d’une sonde dépasse cette durée',
	needsProbe: '--max-downtime n’a pas de sens sans sonde.',
	addProbe: 'Ajoutez --probe URL.',
	notInDryRun: '--probe n’a pas de sens avec --dry-run, qui ne modifie rien.',
	needsConsole: '--probe demande la console, donc un terminal et pas de -o.',
	useCommand: 'Dans un script, donnez-le à drain, run ou plan --run.',
	title: 'Sondes',
	willAsk: (url) => `${url} sera interrogée cinq fois par seconde, depuis cette machine.`,
	willStop: (limit) => `Arrêt et nettoyage dès qu’une sonde aura été indisponible plus de ${duree(limit)}.`,
	awaiting: 'En attente des remplaçants et des sondes…',
	gaveUp: '--timeout a expiré avant leur rétablissement.',
	simulated: (url) => `${url} : non interrogée, car un cluster simulé n’envoie aucune requête`,
	unasked: (url) => `${url} : non interrogée`,
	answered: (url, requests) => `${url} : ${compte(requests, 'requête')}, aucun échec`,
	failed: (url, failures, requests, downtime) =>
		`${url} : indisponible pendant ${duree(downtime)}, ${compte(failures, 'échec')} sur ${compte(requests, 'requête')}`,
	stillFailing: 'toujours en échec à la fin',
	wentDown: (url, fault) => `la sonde ${url} échoue : ${fault}`,
	cameBack: (url) => `la sonde ${url} répond de nouveau`,
	undone: 'Les cordons de ce drain ont été levés. Les pods évincés ne reviennent pas.',
	moves: 'départs',
	gap: 'coupure',
	up: 'répond',
	down: 'en échec',
	inAll: (downtime) => `coupé ${downtime}`,
	unsent: 'simulation : aucune requête envoyée',
};

export const words = inLanguage(en, fr);
