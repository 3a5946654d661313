import {accord, counted, didYouMean, liste, listed, vouliezVous} from '../grammar.ts';

export const en = {
	'platform-unknown': (name: string) => `There is no platform "${name}".`,
	'platform-names': (nearest: string | undefined, names: readonly string[]) =>
		`${didYouMean(nearest) ?? ''} Give one of ${names.join(', ')}, or a file such as ./ours.yaml.`.trim(),
	'platform-file-count': (file: string, count: number) => [
		`${file} describes ${count === 0 ? 'no platform' : `${count} platforms, and may hold only one`}.`,
		'See docs/platforms.md for the format.',
	],
	'platform-see-format': 'See docs/platforms.md for the format.',
	'platform-version': (known: number) =>
		`A platform file starts with "version: ${known}", the only one that this release reads.`,
	'platform-amount': 'Give a whole number of nodes, or a share of the pool from 0% to 100%.',
	'platform-pool-soak': 'poolSoak keeps the old nodes beside the new, so it needs "method: replace".',
	'platform-unconfirmed': (platform: string, fields: readonly string[]) =>
		`Assumed for ${platform}, and confirmed by none of its sources: the ${fields.length === 1 ? 'field' : 'fields'} ${listed(fields)} of its platform file.`,
	'platform-prose': (english: string, _french: string) => english,
	'platform-scheduled-budget': (pool: string) =>
		`NodePool ${pool} has a disruption budget on a schedule, which may slow or hold the upgrade. It is left out.`,
	'not-a-version': (text: string) => [`"${text}" is not a Kubernetes version.`, 'Give one such as 1.35 or v1.35.2.'],
	'skew-unseen': 'No node states its version, so version skew cannot be checked',
	'skew-unstated': (nodes: readonly string[]) =>
		`Version skew is not checked for ${listed(nodes)}: no version is stated.`,
	'skew-inferred': (version: string) => `The control plane is taken to run ${version}, from the kubelets.`,
	'skew-skips-minor': (from: string, to: string, next: string) =>
		`Version skew: the control plane runs ${from} and cannot skip a minor version to reach ${to}, and no kubelet may be newer than it. Upgrade to ${next} first`,
	'skew-too-old': (nodes: readonly string[], version: string, server: string, most: number) =>
		`Version skew: at ${version}, ${listed(nodes)} would be more than ${most} minor versions behind a control plane at ${server}`,
	'skew-downgrade': (nodes: readonly string[], version: string, to: string) =>
		`Version skew: ${to} is a downgrade from ${version} for ${listed(nodes)}`,
	'skew-newer': (nodes: readonly string[], version: string, server: string) =>
		`Version skew: at ${version}, ${listed(nodes)} would be newer than a control plane at ${server}`,
	'skew-control-plane-first': (from: string, to: string) =>
		`The control plane must go from ${from} to ${to} first: no kubelet may be newer than it.`,
	'skew-already': (count: number, to: string) =>
		`${counted(count, 'node')} to be rolled already ${count === 1 ? 'runs' : 'run'} ${to}.`,
	'skew-removed-apis': (to: string, versions: readonly string[]) =>
		`By ${to}, these APIs are gone: ${listed(versions, 8)}. Only the API server’s metric apiserver_requested_deprecated_apis shows who still calls them.`,
};

export const fr: typeof en = {
	'platform-unknown': (name) => `Il n’y a pas de plateforme « ${name} ».`,
	'platform-names': (nearest, names) =>
		`${vouliezVous(nearest) ?? ''} Indiquez ${names.join(', ')}, ou un fichier tel que ./maison.yaml.`.trim(),
	'platform-file-count': (file, count) => [
		`${file} ${count === 0 ? 'ne décrit aucune plateforme' : `décrit ${count} plateformes, et ne peut en contenir qu’une`}.`,
		'Le format est décrit dans docs/platforms.md.',
	],
	'platform-see-format': 'Le format est décrit dans docs/platforms.md.',
	'platform-version': (known) =>
		`Un fichier de plateforme commence par « version: ${known} », seul format que lit cette version.`,
	'platform-amount': 'Indiquez un nombre entier de nœuds, ou une part du pool de 0% à 100%.',
	'platform-pool-soak': 'poolSoak garde les anciens nœuds à côté des nouveaux : il faut donc « method: replace ».',
	'platform-unconfirmed': (platform, fields) =>
		`Supposé pour ${platform}, sans qu’aucune de ses sources le confirme : ${accord(fields.length, 'le champ', 'les champs')} ${liste(fields)} de son fichier de plateforme.`,
	'platform-prose': (_english, french) => french,
	'platform-scheduled-budget': (pool) =>
		`Le NodePool ${pool} a un budget de perturbation planifié, qui peut ralentir ou retenir la mise à niveau. Il est ignoré.`,
	'not-a-version': (text) => [
		`« ${text} » n’est pas une version de Kubernetes.`,
		'Indiquez par exemple 1.35 ou v1.35.2.',
	],
	'skew-unseen': 'Aucun nœud n’indique sa version : l’écart de versions ne peut pas être vérifié',
	'skew-unstated': (nodes) =>
		`L’écart de versions n’est pas vérifié pour ${liste(nodes)} : aucune version n’est indiquée.`,
	'skew-inferred': (version) => `D’après les kubelets, le plan de contrôle est supposé en ${version}.`,
	'skew-skips-minor': (from, to, next) =>
		`Écart de versions : le plan de contrôle est en ${from} et ne peut sauter de version mineure pour atteindre ${to}, et aucun kubelet ne peut le devancer. Passez d’abord en ${next}`,
	'skew-too-old': (nodes, version, server, most) =>
		`Écart de versions : en ${version}, ${liste(nodes)} ${accord(nodes.length, 'aurait', 'auraient')} plus de ${most} versions mineures de retard sur un plan de contrôle en ${server}`,
	'skew-downgrade': (nodes, version, to) =>
		`Écart de versions : ${to} est un retour en arrière depuis ${version} pour ${liste(nodes)}`,
	'skew-newer': (nodes, version, server) =>
		`Écart de versions : en ${version}, ${liste(nodes)} ${accord(nodes.length, 'devancerait', 'devanceraient')} un plan de contrôle en ${server}`,
	'skew-control-plane-first': (from, to) =>
		`Le plan de contrôle doit d’abord passer de ${from} à ${to} : aucun kubelet ne peut le devancer.`,
	'skew-already': (count, to) =>
		`${count} ${accord(count, 'nœud à traiter est', 'nœuds à traiter sont')} déjà en ${to}.`,
	'skew-removed-apis': (to, versions) =>
		`En ${to}, ces API ont disparu : ${liste(versions, 8)}. Seule la métrique apiserver_requested_deprecated_apis du serveur d’API montre qui les appelle encore.`,
};
