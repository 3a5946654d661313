export const en = {
	'file-problem': (file: string, line: number | undefined, column: number | undefined, problem: string) =>
		`${[file, line, column].filter(Boolean).join(':')}: ${problem}`,
	'too-deep': (most: number) => `nested more than ${most} levels deep.`,
	'check-right-file': 'Check that it is the right file.',
	'aliases-too-large': (most: number) => `aliases expand to more than the limit of ${most} MB.`,
	'repeat-less': 'Write the repeated parts out, or repeat less.',
	'check-anchors': 'Check its anchors, aliases and merge keys.',
	'yaml-invalid': 'This is not valid YAML.',
	'yaml-template': 'If this is a template, render it first: helm template CHART',
	'yaml-run-together': 'Between two objects, put a line of ---.',
};

export const fr: typeof en = {
	'file-problem': (file, line, column, problem) => `${[file, line, column].filter(Boolean).join(':')} : ${problem}`,
	'too-deep': (most) => `plus de ${most} niveaux d’imbrication.`,
	'check-right-file': 'Vérifiez qu’il s’agit du bon fichier.',
	'aliases-too-large': (most) => `une fois développés, les alias dépassent la limite de ${most} Mo.`,
	'repeat-less': 'Écrivez en entier les parties répétées, ou répétez moins.',
	'check-anchors': 'Vérifiez ses ancres, ses alias et ses clés de fusion.',
	'yaml-invalid': 'Ce n’est pas du YAML valide.',
	'yaml-template': 'S’il s’agit d’un template, générez-le d’abord : helm template CHART',
	'yaml-run-together': 'Séparez deux objets par une ligne ---.',
};
