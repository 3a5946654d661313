import {inLanguage} from '../language.ts';

const en = {
	report: 'Also write a change ticket: Markdown, or one page if FILE ends in .html',
	nodeTime: 'How long the work on a node takes, such as 12m',
	ownerLabel: "The label that names a workload's team in the ticket (default: by namespace)",
	windowStart: "When the ticket's window opens: 22:00, 2h or 2030-01-31T22:00Z (default: now)",
	longNodeTime: (text: string) => `--node-time ${text} is over a day for each node.`,
	badStart: (text: string) => `"${text}" is not a time for --window-start.`,
	momentHint: 'Write it like 06:00, 2h or 2030-01-31T06:00Z.',
	badLabel: (text: string) => `"${text}" is not a label's key.`,
	labelHint: '--owner-label takes the key alone, such as team or example.com/owner.',
};

const fr: typeof en = {
	report: 'Écrire aussi un ticket de changement : en Markdown, ou en une page si FICHIER finit par .html',
	nodeTime: 'Durée de l’intervention sur un nœud, par exemple 12m',
	ownerLabel: 'Le label qui donne l’équipe d’un workload dans le ticket (par défaut : par namespace)',
	windowStart: 'Ouverture de la fenêtre du ticket : 22:00, 2h ou 2030-01-31T22:00Z (par défaut : maintenant)',
	longNodeTime: (text) => `--node-time ${text} dépasse un jour par nœud.`,
	badStart: (text) => `« ${text} » n’est pas une heure pour --window-start.`,
	momentHint: 'Écrivez-la ainsi : 06:00, 2h ou 2030-01-31T06:00Z.',
	badLabel: (text) => `« ${text} » n’est pas une clé de label.`,
	labelHint: '--owner-label prend la clé seule, par exemple team ou example.com/owner.',
};

export const words = inLanguage(en, fr);
