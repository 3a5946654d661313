// A roll's upgrade, its gate and its waits.
import type {Part} from '../../api/node-build.ts';
import {accord, liste, listed} from '../grammar.ts';

const parts = {kubelet: 'kubelet', os: 'OS image', kernel: 'kernel'};

export const en = {
	'build-part': (part: Part, value: string) => `${parts[part]} ${value}`,
	'nodes-upgraded': (upgraded: number, total: number) => `${upgraded} of ${total} upgraded`,
	'plan-for-other-build': (build: string) => [
		`This plan was saved for an upgrade to ${build}.`,
		'Leave out --until, or make a new plan with --save.',
	],
	'node-on-old-build': (node: string, part: Part, actual: string, wanted: string) =>
		`${node} reports ${actual ? `${parts[part]} ${actual}` : `no ${parts[part]}`}, not ${wanted}`,
	'back-on-old-build': (complaint: string) => `It came back without the upgrade: ${complaint}.`,
	'upgrade-simulated': (build: string) => `is taken to come back with ${build}, as the cluster is simulated`,
	'already-upgraded': 'already upgraded',
	'before-failed': (failure: string) => `${failure} The node was not drained.`,
	'command-starts': (flag: string) => `running --${flag}`,
	'command-runs': (flag: string) => `the --${flag} command is still running`,
	'gate-shut': (node: string, how: string, output: string) =>
		`the gate has not passed for ${node}: the --gate command ${how}${output && `, saying "${output}"`}`,
	'gate-passed': 'gate passed',
	'plan-owes-gate': (run: string, nodes: readonly string[]) => [
		`An unfinished plan (run ${run}) has yet to pass its --gate for ${listed(nodes)}.`,
		'Give --gate again, or --resume to go on without it.',
	],
	'soak-goes-on': (node: string) => `${node} must stay healthy until --soak is over`,
	'kubelet-unheard': 'Its kubelet has stopped reporting.',
	'kubelet-unready': (conditions: readonly string[]) =>
		`Its kubelet is up, and reports that it is not ready${conditions.length > 0 ? ` (${listed(conditions)})` : ''}.`,
	'no-replacement-yet': (workload: string) => `Nothing has made the missing pods of ${workload} yet.`,
};

const parties = {kubelet: 'kubelet', os: 'image système', kernel: 'noyau'};

export const fr: typeof en = {
	'build-part': (part, value) => `${parties[part]} ${value}`,
	'nodes-upgraded': (upgraded, total) => `${upgraded} ${accord(upgraded, 'nœud')} à jour sur ${total}`,
	'plan-for-other-build': (build) => [
		`Ce plan a été enregistré pour une autre mise à jour : ${build}.`,
		'Retirez --until, ou refaites un plan avec --save.',
	],
	'node-on-old-build': (node, part, actual, wanted) =>
		`${node} annonce « ${parties[part]} ${actual || '?'} » au lieu de ${wanted}`,
	'back-on-old-build': (complaint) => `Il est revenu sans la mise à jour : ${complaint}.`,
	'upgrade-simulated': (build) => `est supposé revenir à jour (${build}), car le cluster est simulé`,
	'already-upgraded': 'déjà à jour',
	'before-failed': (failure) => `${failure} Le nœud n’a pas été drainé.`,
	'command-starts': (flag) => `lancement de --${flag}`,
	'command-runs': (flag) => `la commande --${flag} tourne encore`,
	'gate-shut': (node, how, output) =>
		`le contrôle n’est pas passé pour ${node} : la commande --gate ${how}${output && `, en affichant « ${output} »`}`,
	'gate-passed': 'contrôle passé',
	'plan-owes-gate': (run, nodes) => [
		`Un plan inachevé (exécution ${run}) doit encore passer son --gate pour ${liste(nodes)}.`,
		'Redonnez --gate, ou --resume pour continuer sans lui.',
	],
	'soak-goes-on': (node) => `${node} doit rester sain jusqu’à la fin de --soak`,
	'kubelet-unheard': 'Son kubelet ne donne plus de nouvelles.',
	'kubelet-unready': (conditions) =>
		`Son kubelet répond, et signale qu’il n’est pas prêt${conditions.length > 0 ? ` (${liste(conditions)})` : ''}.`,
	'no-replacement-yet': (workload) => `Rien n’a encore créé les pods qui manquent à ${workload}.`,
};
