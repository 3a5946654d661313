// What several areas say.
import prettyMilliseconds from 'pretty-ms';
import {duration, duree} from '../grammar.ts';
import {inLanguage} from '../language.ts';

const en = {
	modes: {live: 'LIVE', simulated: 'SIMULATED', replay: 'REPLAY'},
	verdicts: {safe: 'safe', degraded: 'degraded', blocked: 'blocked', unknown: 'unknown'},
	basedOn: (basis: string) => `Based on ${basis}`,
	no: 'no',
	cancel: 'cancel',
	close: 'close',
	duration,
	seconds: (count: number | string) => `${count}s`,
	/** In its largest unit only, as kubectl gives an age: `5m`. */
	age: (milliseconds: number) => prettyMilliseconds(milliseconds, {compact: true}),
};

const fr: typeof en = {
	modes: {live: 'RÉEL', simulated: 'SIMULÉ', replay: 'RELECTURE'},
	verdicts: {safe: 'sûr', degraded: 'dégradé', blocked: 'bloqué', unknown: 'incertain'},
	basedOn: (basis) => `D’après ${basis}`,
	no: 'non',
	cancel: 'annuler',
	close: 'fermer',
	duration: duree,
	seconds: (count) => `${String(count).replace('.', ',')} s`,
	age: (milliseconds) =>
		duree(milliseconds - (milliseconds % 1000))
			.split(' ', 2)
			.join(' '),
};

export const common = inLanguage(en, fr);
