import {counted, compte, liste, listed} from '../grammar.ts';

export const en = {
	'set-loses-quorum': (set: string, ready: number, size: number, needed: number) =>
		`${set} loses its quorum: it drops to ${ready} of ${counted(size, 'member')}, and needs ${needed}.`,
	'set-may-lose-quorum': (set: string, ready: number, size: number, owner: string) =>
		`${set} drops to ${ready} of ${counted(size, 'member')}, and ${owner} may need a majority. Describe its operator with --operators.`,
	'bar-quorum': 'Its members vote, so a new one must be added in the application’s own configuration too.',
	'cost-replication': (room: string) => `${room}, and the application must itself be set up to replicate`,
	'budget-lacks-scale': (budget: string, pod: string, kind: string | undefined) =>
		`Budget ${budget} cannot count its pods, so it allows no eviction: it selects ${pod}, ${kind ? `whose ${kind} has no scale` : 'which has no controller'}, and only an integer minAvailable works with such a pod.`,
	'step-recount': (budget: string) =>
		`Narrow the selector of budget ${budget} to pods whose controller has a scale, or give it an integer minAvailable.`,
	'operator-device-unseen': (operator: string, id: string, device: string) =>
		`${operator} cannot migrate ${id} if ${device} is a GPU or a host device that is passed through to it`,
	'operator-may-lift': (budget: string, kind: string, name: string) =>
		`Budget ${budget} allows no eviction now, but the operator of ${kind} ${name} may lift it. Describe that operator with --operators.`,
	'operator-keeps-primary': (budget: string, pod: string, why: string) =>
		`Budget ${budget} guards the primary ${pod}, and ${why}.`,
	'primary-alone': (operator: string) => `${operator} has no other instance to switch over to`,
	'primary-by-hand': (operator: string) => `a cordon alone does not make ${operator} switch over: do that first`,
	'primary-without-peer': (operator: string) => `${operator} waits for its replicas to be ready on other nodes`,
	'operator-keeps-budget': (operator: string, budget: string) =>
		`${operator} keeps budget ${budget} while a volume is in use on the node, or has no copy on another.`,
	'operator-webhook-unseen': (operator: string, budget: string, webhook: string) =>
		`Budget ${budget} allows no eviction, but ${operator} moves the pod itself if the webhook ${webhook} is installed, which this source does not show.`,
	'operator-health-unseen': (operator: string, budget: string) =>
		`Budget ${budget} allows no eviction now. ${operator} opens it once the data is healthy, which is not visible here.`,
	'operator-holds-pods': (pods: readonly string[], why: string) => `${listed([...pods])} cannot be evicted. ${why}`,
	'operator-down': (operator: string, id: string) => `${operator} does nothing while ${id} has no ready pod.`,
	'operator-awaits-recovery': (operator: string, set: string, domain: string | undefined) =>
		`${operator} lets no other pod of ${set} go until it has recovered${domain ? ` from the loss of ${domain}` : ''}.`,
	'operator-denies-eviction': (operator: string) =>
		`${operator} denies the eviction, which ends the drain, and then moves the pod itself. Drain again once it has.`,
	'operator-cannot-migrate': (operator: string, claim: string) =>
		`${operator} cannot migrate it: claim ${claim} is not ReadWriteMany.`,
	'operator-migrating': (operator: string) => `${operator} migrates it first, and its new pod is not ready.`,
	'operator-strategy-unseen': (operator: string, id: string) =>
		`${operator} migrates or stops ${id} according to its eviction strategy, which is not visible here`,
	'operator-copies-unseen': (operator: string, node: string) =>
		`${operator} lets ${node} go only if each of its volumes has a healthy copy elsewhere, which is not visible here`,
	'operators-file-empty': (file: string) => [`${file} describes no operator.`, 'See docs/operators.md for the format.'],
	'operators-see-format': 'See docs/operators.md for the format.',
	'operators-version': (known: number) =>
		`An operator file starts with "version: ${known}", the only one that this release reads.`,
	'operators-owner': 'Name an owner by its kind and group, such as StatefulSet.apps.',
	'operators-group': 'A group has no version: db.example.com, not db.example.com/v1.',
	'cause-lost-quorum': [
		'A lost quorum',
		'Run an odd number of members, spread over nodes and zones, under a budget that lets one go.',
	],
	'cause-operator': [
		'An operator decides',
		'Act through the operator, which would put its budget back. Describe an unknown one with --operators.',
	],
};

export const fr: typeof en = {
	'set-loses-quorum': (set, ready, size, needed) =>
		`${set} perd son quorum : il tombe à ${compte(ready, 'membre')} sur ${size}, alors qu’il en faut ${needed}.`,
	'set-may-lose-quorum': (set, ready, size, owner) =>
		`${set} tombe à ${compte(ready, 'membre')} sur ${size}, et ${owner} peut avoir besoin d’une majorité. Décrivez son opérateur avec --operators.`,
	'bar-quorum':
		'Ses membres votent : il faut aussi déclarer tout nouveau membre dans la configuration de l’application.',
	'cost-replication': (room) => `${room}, et l’application doit elle-même être configurée pour se répliquer`,
	'budget-lacks-scale': (budget, pod, kind) =>
		`Le budget ${budget} ne peut pas compter ses pods et n’autorise aucune éviction : il couvre ${pod}, ${kind ? `dont le ${kind} n’a pas de nombre de réplicas` : 'qui n’a pas de contrôleur'}, et seul un minAvailable entier convient à un tel pod.`,
	'step-recount': (budget) =>
		`Restreignez le sélecteur du budget ${budget} aux pods dont le contrôleur a un nombre de réplicas, ou donnez-lui un minAvailable entier.`,
	'operator-device-unseen': (operator, id, device) =>
		`${operator} ne peut pas migrer ${id} si ${device} est un GPU ou un périphérique de l’hôte qui lui est directement attribué`,
	'operator-may-lift': (budget, kind, name) =>
		`Le budget ${budget} n’autorise aucune éviction pour l’instant, mais l’opérateur de ${kind} ${name} peut le lever. Décrivez cet opérateur avec --operators.`,
	'operator-keeps-primary': (budget, pod, why) => `Le budget ${budget} protège le primaire ${pod}, et ${why}.`,
	'primary-alone': (operator) => `${operator} n’a aucune autre instance vers laquelle basculer`,
	'primary-by-hand': (operator) => `un cordon ne suffit pas à faire basculer ${operator} : faites d’abord la bascule`,
	'primary-without-peer': (operator) => `${operator} attend que ses réplicas soient prêts sur d’autres nœuds`,
	'operator-keeps-budget': (operator, budget) =>
		`${operator} maintient le budget ${budget} tant qu’un volume est utilisé sur le nœud, ou n’a de copie sur aucun autre.`,
	'operator-webhook-unseen': (operator, budget, webhook) =>
		`Le budget ${budget} n’autorise aucune éviction, mais ${operator} déplace lui-même le pod si le webhook ${webhook} est installé, ce que cette source ne montre pas.`,
	'operator-health-unseen': (operator, budget) =>
		`Le budget ${budget} n’autorise aucune éviction pour l’instant. ${operator} le rouvre dès que les données sont saines, ce qui n’est pas visible ici.`,
	'operator-holds-pods': (pods, why) => `Impossible d’évincer ${liste([...pods])}. ${why}`,
	'operator-down': (operator, id) => `${operator} ne fait rien tant que ${id} n’a aucun pod prêt.`,
	'operator-awaits-recovery': (operator, set, domain) =>
		`${operator} ne laisse partir aucun autre pod de ${set} avant son rétablissement${domain ? ` après la perte de ${domain}` : ''}.`,
	'operator-denies-eviction': (operator) =>
		`${operator} refuse l’éviction, ce qui met fin au drain, puis déplace lui-même le pod. Relancez ensuite le drain.`,
	'operator-cannot-migrate': (operator, claim) =>
		`${operator} ne peut pas le migrer : le PVC ${claim} n’est pas en ReadWriteMany.`,
	'operator-migrating': (operator) => `${operator} le migre d’abord, et son nouveau pod n’est pas prêt.`,
	'operator-strategy-unseen': (operator, id) =>
		`${operator} migre ou arrête ${id} selon sa stratégie d’éviction, qui n’est pas visible ici`,
	'operator-copies-unseen': (operator, node) =>
		`${operator} ne libère ${node} que si chacun de ses volumes a une copie saine ailleurs, ce qui n’est pas visible ici`,
	'operators-file-empty': (file) => [
		`${file} ne décrit aucun opérateur.`,
		'Le format est décrit dans docs/operators.md.',
	],
	'operators-see-format': 'Le format est décrit dans docs/operators.md.',
	'operators-version': (known) =>
		`Un fichier d’opérateur commence par « version: ${known} », seul format que lit cette version.`,
	'operators-owner': 'Désignez un propriétaire par son type et son groupe, par exemple StatefulSet.apps.',
	'operators-group': 'Un groupe n’a pas de version : db.example.com, et non db.example.com/v1.',
	'cause-lost-quorum': [
		'Un quorum perdu',
		'Répartissez un nombre impair de membres entre nœuds et zones, sous un budget qui en laisse partir un.',
	],
	'cause-operator': [
		'Un opérateur décide',
		'Passez par l’opérateur, qui rétablirait son budget. S’il est inconnu, décrivez-le avec --operators.',
	],
};
