import {liste, listed} from '../grammar.ts';

type Names = readonly string[];

export const en = {
	'cause-volume-attachment': [
		'A volume that cannot reach its new node',
		'Give each pod its own claim, or use the Recreate strategy. Run the CSI driver on every node. Once a dead node is surely off, taint it node.kubernetes.io/out-of-service.',
	],
	'attached-elsewhere': (claim: string, node: string, holders: Names, own: string) =>
		`claim ${claim} attaches to one node at a time, and stays on ${node} for ${listed(holders, 3)}, so the pod on ${own} cannot start`,
	'attached-to-dead': (claim: string, node: string, own: string) =>
		`claim ${claim} stays attached to ${node} until that node is back, deleted or tainted out-of-service, so the pod on ${own} cannot start`,
	'driver-missing': (node: string, driver: string, volume: string | undefined) =>
		`${node} does not run the CSI driver ${driver}, so the pod placed there cannot mount ${volume ?? 'its volume'}`,
	'driver-by-luck': (workload: string, node: string, driver: string) =>
		`A new pod of ${workload} may as well land on ${node}, which does not run its CSI driver ${driver}`,
	'driver-is-new': (workload: string, driver: string) =>
		`${workload} needs the new CSI driver ${driver}, and starts only once its node has registered that`,
	'attach-by-luck': (workload: string, claims: Names) =>
		`a new pod of ${workload} starts only if it lands on the node that holds ${listed(claims)}, and nothing makes the scheduler choose that node`,
	'class-needs': (name: string, claim: string, terms: Names) =>
		`storage class ${name} of claim ${claim} needs ${terms.join(', or ')}`,
	'claim-cannot-grow': (claim: string) => `claim ${claim} has no storage class that lets it grow`,
	'class-barren': (claim: string, name: string) =>
		`claim ${claim} cannot be bound: nothing provisions storage class ${name}, and it has no spare volume`,
};

export const fr: typeof en = {
	'cause-volume-attachment': [
		'Un volume qui ne peut pas rejoindre son nouveau nœud',
		'Donnez à chaque pod son propre PVC, ou passez à la stratégie Recreate. Déployez le pilote CSI sur tous les nœuds. Dès qu’un nœud en panne est bien éteint, posez-y le taint node.kubernetes.io/out-of-service.',
	],
	'attached-elsewhere': (claim, node, holders, own) =>
		`le PVC ${claim} ne s’attache qu’à un nœud à la fois, et reste sur ${node} pour ${liste(holders, 3)} : le pod placé sur ${own} ne peut pas démarrer`,
	'attached-to-dead': (claim, node, own) =>
		`le PVC ${claim} reste attaché à ${node} tant que ce nœud n’est pas revenu, supprimé ou marqué out-of-service : le pod placé sur ${own} ne peut pas démarrer`,
	'driver-missing': (node, driver, volume) =>
		`${node} n’a pas le pilote CSI ${driver} : le pod qui y est placé ne peut pas monter ${volume ?? 'son volume'}`,
	'driver-by-luck': (workload, node, driver) =>
		`Un nouveau pod de ${workload} peut tout aussi bien arriver sur ${node}, qui n’a pas son pilote CSI ${driver}`,
	'driver-is-new': (workload, driver) =>
		`${workload} a besoin du nouveau pilote CSI ${driver}, et ne démarre qu’une fois celui-ci enregistré sur son nœud`,
	'attach-by-luck': (workload, claims) =>
		`un nouveau pod de ${workload} ne démarre que s’il arrive sur le nœud qui détient ${liste(claims)}, et rien n’oblige le scheduler à choisir ce nœud`,
	'class-needs': (name, claim, terms) => `la classe de stockage ${name} du PVC ${claim} exige ${terms.join(', ou ')}`,
	'claim-cannot-grow': (claim) => `le PVC ${claim} n’a pas de classe de stockage qui permette de l’agrandir`,
	'class-barren': (claim, name) =>
		`le PVC ${claim} ne peut pas être lié : rien ne provisionne la classe de stockage ${name}, et elle n’a aucun volume libre`,
};
