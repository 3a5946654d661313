import {duration, duree} from '../grammar.ts';
import {inLanguage} from '../language.ts';

const en = {
	title: 'Thresholds',
	columns: ['Measured', 'Forecast', 'Threshold'],
	figures: {lowestReady: 'Lowest ready', secondsToRecover: 'Time to recover', secondsDown: 'Probe downtime'},
	time: duration,
	notRecovered: 'not recovered',
	notChecked: 'not checked',
	forecast: (figure: string, value: string, threshold: string) =>
		`Forecast ${figure.toLowerCase()}: ${value} (${threshold}).`,
	line: (workload: string, [figure, measured, forecast, threshold]: readonly string[]) =>
		`${workload}: ${figure} ${measured}, forecast ${forecast}, ${threshold}`,
	narrowed: 'Only this workload’s pods leave. The nodes take no new pod meanwhile.',
	deletes: 'The pods are deleted, which no budget holds back.',
};

const fr: typeof en = {
	title: 'Seuils',
	columns: ['Mesure', 'Prévision', 'Seuil'],
	figures: {lowestReady: 'Prêts au plus bas', secondsToRecover: 'Rétablissement', secondsDown: 'Coupure des sondes'},
	time: duree,
	notRecovered: 'non rétabli',
	notChecked: 'non vérifiée',
	forecast: (figure, value, threshold) => `Prévision, ${figure.toLowerCase()} : ${value} (${threshold}).`,
	line: (workload, [figure, measured, forecast, threshold]) =>
		`${workload} : ${figure} ${measured}, prévision ${forecast}, ${threshold}`,
	narrowed: 'Seuls les pods de ce workload partent. Pendant ce temps, les nœuds ne reçoivent aucun nouveau pod.',
	deletes: 'Les pods sont supprimés, ce qu’aucun budget ne retient.',
};

export const words = inLanguage(en, fr);
