export const en = {
	'growth-likely': (id: string, group: string, zone: string | undefined, [least, most]: readonly number[]) =>
		`${group} would likely add a node${zone ? ` in zone ${zone}` : ''} for ${id}, typically in ${least} to ${most} minutes. The verdict does not count on it.`,
	'growth-barred': (id: string, group: string, why: string) => `${group} would add no node for ${id}: ${why}.`,
	'growth-group': (name: string, size: number, most: number) =>
		`The cluster-autoscaler group ${name} (${size} of at most ${most})`,
	'growth-pool': (name: string) => `The Karpenter pool ${name}`,
	'growth-at-size': 'it is at its maximum size',
	'growth-at-limit': (limit: string) => `it would pass its limit of ${limit}`,
	'growth-failing': 'it is unhealthy, or backing off after a failure',
	'growth-halted': 'scaling stops while so many nodes are down',
	'growth-expendable': 'a priority below -10 brings no node',
};

export const fr: typeof en = {
	'growth-likely': (id, group, zone, [least, most]) =>
		`${group} ajouterait sans doute un nœud${zone ? ` dans la zone ${zone}` : ''} pour ${id}, en général sous ${least} à ${most} minutes. Le verdict n’en tient pas compte.`,
	'growth-barred': (id, group, why) => `${group} n’ajouterait aucun nœud pour ${id} : ${why}.`,
	'growth-group': (name, size, most) => `Le groupe ${name} de cluster-autoscaler (${size} sur ${most} au plus)`,
	'growth-pool': (name) => `Le pool ${name} de Karpenter`,
	'growth-at-size': 'il est à sa taille maximale',
	'growth-at-limit': (limit) => `il dépasserait sa limite de ${limit}`,
	'growth-failing': 'il est en mauvaise santé, ou patiente après un échec',
	'growth-halted': 'rien n’est ajouté tant qu’autant de nœuds sont en panne',
	'growth-expendable': 'une priorité inférieure à -10 ne fait venir aucun nœud',
};
