export const en = {
	'other-scheduler': (id: string, name: string) => `${id} is placed by ${name}, whose rules are not known`,
	'dynamic-resources': (id: string) => `${id} has dynamic resource claims, which are not modelled`,
	'namespace-labels-unknown': (id: string) =>
		`an affinity rule about ${id} selects namespaces by labels that are not known`,
	'placed-with-gap': (kind: string, reason: string) => `not every ${kind} could be read: ${reason}`,
	'claim-unread': (key: string) => `claim ${key} was not found, so where its volume can attach is not known`,
	'provisioning-unmodelled': (key: string) => `claim ${key} is unbound, and provisioning is not modelled`,
	'volume-unread': (name: string, key: string) =>
		`volume ${name} of claim ${key} was not found, so where it can attach is not known`,
};

export const fr: typeof en = {
	'other-scheduler': (id, name) => `${id} est placé par ${name}, dont on ignore les règles`,
	'dynamic-resources': (id) => `${id} demande des ressources dynamiques, qui ne sont pas modélisées`,
	'namespace-labels-unknown': (id) =>
		`une règle d’affinité visant ${id} choisit des namespaces d’après des labels inconnus`,
	'placed-with-gap': (kind, reason) => `les objets ${kind} n’ont pas tous pu être lus : ${reason}`,
	'claim-unread': (key) => `le PVC ${key} est introuvable : on ignore où son volume peut s’attacher`,
	'provisioning-unmodelled': (key) => `le PVC ${key} n’est pas lié, et le provisionnement n’est pas modélisé`,
	'volume-unread': (name, key) => `le volume ${name} du PVC ${key} est introuvable : on ignore où il peut s’attacher`,
};
