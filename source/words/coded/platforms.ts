export const en = {
	'platform-unknown': (name: string) => `There is no platform "${name}".`,
	'platform-names': (nearest: string | undefined, names: readonly string[]) =>
		`${nearest ? `Did you mean ${nearest}? ` : ''}Give one of ${names.join(', ')}, or a file such as ./ours.yaml.`,
	'platform-file-count': (file: string, count: number) => [
		`${file} describes ${count === 0 ? 'no platform' : `${count} platforms, and may hold only one`}.`,
		'See docs/platforms.md for the format.',
	],
	'platform-see-format': 'See docs/platforms.md for the format.',
	'platform-version': (known: number) =>
		`A platform file starts with "version: ${known}", the only one that this release reads.`,
	'platform-amount': 'Give a whole number of nodes, or a share of the pool from 0% to 100%.',
	'platform-pool-soak': 'poolSoak keeps the old nodes beside the new, so it needs "method: replace".',
};

export const fr: typeof en = {
	'platform-unknown': (name) => `Il n’y a pas de plateforme « ${name} ».`,
	'platform-names': (nearest, names) =>
		`${nearest ? `Vouliez-vous dire ${nearest} ? ` : ''}Indiquez ${names.join(', ')}, ou un fichier tel que ./maison.yaml.`,
	'platform-file-count': (file, count) => [
		`${file} ${count === 0 ? 'ne décrit aucune plateforme' : `décrit ${count} plateformes, et ne peut en contenir qu’une`}.`,
		'Le format est décrit dans docs/platforms.md.',
	],
	'platform-see-format': 'Le format est décrit dans docs/platforms.md.',
	'platform-version': (known) =>
		`Un fichier de plateforme commence par « version: ${known} », seul format que lit cette version.`,
	'platform-amount': 'Indiquez un nombre entier de nœuds, ou une part du pool de 0% à 100%.',
	'platform-pool-soak': 'poolSoak garde les anciens nœuds à côté des nouveaux : il faut donc « method: replace ».',
};
