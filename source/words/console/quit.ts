import {compte, counted, pasteable} from '../grammar.ts';
import {inLanguage} from '../language.ts';

const en = {
	stopAndQuit: 'Stop and quit?',
	stillRunning: (task: string) => `${task} is still running.`,
	stop: 'stop it',
	stay: 'stay',
	undoFirst: (changes: number) => `Undo ${counted(changes, 'change')} before quitting?`,
	changed: (cluster: string) => `This console changed ${cluster}:`,
	later: () => `If you keep them, "${pasteable('kubedrill undo')}" reverts them later.`,
	undo: 'undo and quit',
	keep: 'keep and quit',
};

const fr: typeof en = {
	stopAndQuit: 'Arrêter et quitter ?',
	stillRunning: (task) => `Encore en cours : ${task}.`,
	stop: 'arrêter',
	stay: 'rester',
	undoFirst: (changes) => `Annuler ${compte(changes, 'modification')} avant de quitter ?`,
	changed: (cluster) => `Cette console a modifié ${cluster} :`,
	later: () => `Si vous gardez tout, « ${pasteable('kubedrill undo')} » l’annulera plus tard.`,
	undo: 'annuler et quitter',
	keep: 'garder et quitter',
};

export const words = inLanguage(en, fr);
