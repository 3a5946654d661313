import {compte, counted} from '../grammar.ts';
import {inLanguage} from '../language.ts';

const en = {
	description:
		'Saves a cluster for --from, with placement data only: no env, command, args or secrets. - is standard output.',
	saved: ([nodes, pods, budgets]: readonly [number, number, number], cluster: string, file: string) =>
		`Saved ${counted(nodes, 'node')}, ${counted(pods, 'pod')} and ${counted(budgets, 'budget')} of ${cluster} in ${file}.`,
};

const fr: typeof en = {
	description:
		'Sauvegarde un cluster pour --from, avec les seules données de placement : ni env, ni command, ni args, ni secrets. - désigne la sortie standard.',
	saved: ([nodes, pods, budgets], cluster, file) =>
		`Instantané de ${cluster} écrit dans ${file} : ${compte(nodes, 'nœud')}, ${compte(pods, 'pod')} et ${compte(budgets, 'budget')}.`,
};

export const words = inLanguage(en, fr);
