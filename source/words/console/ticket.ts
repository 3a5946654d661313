import {inLanguage} from '../language.ts';

const en = {
	title: 'Change ticket',
	rows: {file: 'File', nodeTime: 'Node time', ownerLabel: 'Owner label', windowStart: 'Window start'},
	fileHint: 'One page if it ends in .html, and Markdown otherwise',
	noFile: 'The ticket needs a file name.',
	write: 'write',
	replace: (file: string) => `Replace ${file}?`,
	exists: 'A file of that name exists.',
	yes: 'replace it',
	written: (file: string) => `Wrote ${file}`,
};

const fr: typeof en = {
	title: 'Ticket de changement',
	rows: {file: 'Fichier', nodeTime: 'Durée par nœud', ownerLabel: 'Label d’équipe', windowStart: 'Début de fenêtre'},
	fileHint: 'Une page s’il finit par .html, du Markdown sinon',
	noFile: 'Il faut un nom de fichier pour le ticket.',
	write: 'écrire',
	replace: (file) => `Remplacer ${file} ?`,
	exists: 'Un fichier de ce nom existe déjà.',
	yes: 'le remplacer',
	written: (file) => `Fichier écrit : ${file}`,
};

export const words = inLanguage(en, fr);
