export const en = {
	'never-accepted': (cause: string) => [`"${cause}" cannot be accepted.`, 'Mend it, or leave those nodes out.'],
};

export const fr: typeof en = {
	'never-accepted': (cause) => [`« ${cause} » ne peut pas être accepté.`, 'Corrigez-le, ou laissez ces nœuds de côté.'],
};
