export const en = {
	'simulation-read-only': ['This cluster was opened read-only.', 'Leave out --readonly to make changes.'],
	'manifest-refused': (why: string) => [
		`A cluster would refuse this: ${why}`,
		'Correct that manifest, or leave it out.',
	],
	'simulated-with-gap': (kind: string, reason: string) => `${kind} objects could not all be read: ${reason}`,
	'priority-class-unread': (name: string, id: string) =>
		`The priority class ${name} of ${id} is not among the objects read`,
	'replica-sets-unread': (id: string) => `The ReplicaSets of ${id} are not among the objects read`,
	'held-by-finalizer': (kind: string, key: string, name: string) =>
		`${kind} ${key} stays until something removes its finalizer ${name}`,
	'too-many-to-simulate': (id: string, count: number, most: number) =>
		`${id} wants ${count} more pods: over ${most} are not simulated`,
	'may-be-starting': (id: string) =>
		`${id} has a new pod that is not ready, and is assumed to stay so: it may be starting`,
	'gate-assumed-open': (id: string) => `New pods of ${id} wait for a scheduling gate, which is assumed to open`,
	'larger-than-template': (id: string) =>
		`The pods of ${id} are larger than their template, and what admission adds to a new one is not known`,
	'contents-may-be-fixed': (kind: string, key: string) =>
		`${kind} ${key} exists and is marked immutable: a change to its contents, which are never read, would be refused`,
	'quota-may-refuse': (quota: string, kind: string, key: string) =>
		`The quota ${quota} has no room left, and may refuse ${kind} ${key}`,
	'quota-may-cover': (quota: string, id: string) =>
		`The quota ${quota} refuses new pods of ${id} if they have activeDeadlineSeconds, which is not read`,
	'unread-owner-assumed': (kind: string, name: string, id: string) =>
		`${kind} ${name} is not among the objects read: it is assumed to replace the pods of ${id}`,
	'custom-owner-assumed': (kind: string, name: string, id: string) =>
		`${kind} ${name} is a custom controller: it is assumed to replace the pods of ${id}`,
};

export const fr: typeof en = {
	'simulation-read-only': ['Ce cluster a été ouvert en lecture seule.', 'Retirez --readonly pour le modifier.'],
	'manifest-refused': (why) => [`Un cluster refuserait ceci : ${why}`, 'Corrigez ce manifeste, ou retirez-le.'],
	'simulated-with-gap': (kind, reason) => `Les objets ${kind} n’ont pas tous pu être lus : ${reason}`,
	'priority-class-unread': (name, id) => `La PriorityClass ${name} de ${id} ne figure pas parmi les objets lus`,
	'replica-sets-unread': (id) => `Les ReplicaSets de ${id} ne figurent pas parmi les objets lus`,
	'held-by-finalizer': (kind, key, name) => `${kind} ${key} reste tant que rien ne retire son finalizer ${name}`,
	'too-many-to-simulate': (id, count, most) =>
		`${id} demande ${count} pods de plus : au-delà de ${most}, ils ne sont pas simulés`,
	'may-be-starting': (id) =>
		`${id} a un nouveau pod qui n’est pas prêt, et on suppose qu’il ne le deviendra pas : il démarre peut-être`,
	'gate-assumed-open': (id) => `Les nouveaux pods de ${id} attendent une scheduling gate, dont on suppose la levée`,
	'larger-than-template': (id) =>
		`Les pods de ${id} sont plus gros que leur template, et on ignore ce que l’admission ajoute à un nouveau pod`,
	'contents-may-be-fixed': (kind, key) =>
		`${kind} ${key} existe et est marqué immuable : toute modification de son contenu, jamais lu, serait refusée`,
	'quota-may-refuse': (quota, kind, key) => `Le quota ${quota} est épuisé, et pourrait refuser ${kind} ${key}`,
	'quota-may-cover': (quota, id) =>
		`Le quota ${quota} refuse les nouveaux pods de ${id} s’ils ont un activeDeadlineSeconds, qui n’est pas lu`,
	'unread-owner-assumed': (kind, name, id) =>
		`${kind} ${name} ne figure pas parmi les objets lus : on suppose qu’il remplace les pods de ${id}`,
	'custom-owner-assumed': (kind, name, id) =>
		`${kind} ${name} est un contrôleur personnalisé : on suppose qu’il remplace les pods de ${id}`,
};
