const nameRule = 'Use up to 63 letters, digits, "-", "_" and ".", starting and ending with a letter or digit';

export const en = {
	'not-a-duration': (text: string) => [`"${text}" is not a duration.`, 'Write it with a unit, like 40s, 5m or 1h30m.'],
	'not-a-quantity': (text: string, resource: string) => [
		`"${text}" is not a quantity of ${resource}.`,
		'Write it like 250m, 0.5, 128Mi or 2Gi.',
	],
	'not-a-label-key': (key: string) => [
		`"${key}" is not a valid key.`,
		`${nameRule}, after an optional prefix like example.com/.`,
	],
	'not-a-label-value': (value: string) => [`"${value}" is not a valid value.`, `${nameRule}.`],
	'not-a-label': (text: string) => [`"${text}" is not a label.`, 'Write key=value to set one, or key- to remove it.'],
	'not-a-selector': (text: string) => [
		`"${text}" is not a label selector.`,
		'Write it like app=web, tier!=db or "zone in (a,b)".',
	],
	'not-a-taint': (text: string, effects: readonly string[]) => [
		`"${text}" is not a taint.`,
		`Write key=value:Effect, where the effect is one of ${effects.join(', ')}; end it with "-" to remove it.`,
	],

	// These follow the path of a field.
	'field-missing': 'is missing.',
	'field-misspelt': (meant: string) => `is not a field: did you mean ${meant}?`,
	'field-misplaced': "belongs in the pod's spec, beside containers.",
	'field-bare-labels': (key: string) => `has "${key}" where matchLabels or matchExpressions should be.`,
	'field-should-be': (wanted: string, found: string) => `should be ${wanted}, but is ${found}.`,
	'a-list': 'a list',
	'a-map': 'a map',
	'a-text': 'text',
	'a-boolean': 'true or false',
	'a-whole-number': 'a whole number',
	'a-number-between': (least: number, most: number) => `from ${least} to ${most}`,
	'a-time': 'a time like 2025-01-31T09:00:00Z',
	'a-quantity': 'a quantity like 250m, 0.5 or 128Mi',
	'one-of-words': (words: readonly string[]) => `one of ${words.join(', ')}`,
	'no-value': 'empty',
};

const regleDesNoms =
	'Utilisez au plus 63 lettres, chiffres, « - », « _ » et « . », avec une lettre ou un chiffre au début et à la fin';

export const fr: typeof en = {
	'not-a-duration': (text) => [`« ${text} » n’est pas une durée.`, 'Précisez l’unité : 40s, 5m ou 1h30m.'],
	'not-a-quantity': (text, resource) => [
		`« ${text} » n’est pas une quantité valide pour ${resource}.`,
		'Écrivez par exemple 250m, 0.5, 128Mi ou 2Gi.',
	],
	'not-a-label-key': (key) => [
		`« ${key} » n’est pas une clé valide.`,
		`${regleDesNoms}, après un préfixe facultatif comme example.com/.`,
	],
	'not-a-label-value': (value) => [`« ${value} » n’est pas une valeur valide.`, `${regleDesNoms}.`],
	'not-a-label': (text) => [
		`« ${text} » n’est pas un label.`,
		'Écrivez clé=valeur pour en poser un, ou clé- pour le retirer.',
	],
	'not-a-selector': (text) => [
		`« ${text} » n’est pas un sélecteur de labels.`,
		'Écrivez par exemple app=web, tier!=db ou "zone in (a,b)".',
	],
	'not-a-taint': (text, effects) => [
		`« ${text} » n’est pas un taint.`,
		`Écrivez clé=valeur:Effet, avec un effet parmi ${effects.join(', ')} ; terminez par « - » pour le retirer.`,
	],

	'field-missing': 'est absent.',
	'field-misspelt': (meant) => `n’est pas un champ : vouliez-vous dire ${meant} ?`,
	'field-misplaced': 'doit se trouver dans la spec du pod, à côté de containers.',
	'field-bare-labels': (key) => `contient « ${key} » à la place de matchLabels ou de matchExpressions.`,
	'field-should-be': (wanted, found) => `devrait être ${wanted}, et non ${found}.`,
	'a-list': 'une liste',
	'a-map': 'un dictionnaire',
	'a-text': 'du texte',
	'a-boolean': 'true ou false',
	'a-whole-number': 'un nombre entier',
	'a-number-between': (least, most) => `compris entre ${least} et ${most}`,
	'a-time': 'une date comme 2025-01-31T09:00:00Z',
	'a-quantity': 'une quantité comme 250m, 0.5 ou 128Mi',
	'one-of-words': (words) => `l’une des valeurs ${words.join(', ')}`,
	'no-value': 'une valeur vide',
};
