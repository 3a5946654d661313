import {accord, compte, counted, liste, listed} from '../grammar.ts';

type Names = readonly string[];
type Shortage = Readonly<Record<'short' | 'wanted' | 'free' | 'total', string>>;

const disks = {gce: 'GCE disk', ebs: 'EBS volume', iscsi: 'iSCSI target', rbd: 'RBD image'};
const nodeHas = (label: string | undefined) => `(the node has ${label ?? 'no such label'})`;

export const en = {
	'held-by-gate': (gates: Names) => `held by scheduling gate ${gates.join(', ')}`,
	'node-is-cordoned': 'cordoned',
	'pinned-by-name': (node: string) => `nodeName pins the pod to ${node}`,
	'taint-untolerated': (taint: string) => `taint ${taint} is not tolerated`,
	'selector-needs': (terms: Names) => `nodeSelector needs ${terms.join(', or ')}`,
	'affinity-needs': (terms: Names) => `node affinity needs ${terms.join(', or ')}`,
	'term-unmet': (parts: Names) => parts.join(' and ') || 'an empty term, which matches no node',
	'label-unmet': (wanted: string, found: string | undefined) => `${wanted} ${nodeHas(found)}`,
	'node-names-conflict': 'node affinity demands two different node names at once',
	'port-taken': (port: string, pod: string) => `host port ${port} is taken by ${pod}`,
	'node-full-of-pods': (count: number, most: number) => `no room for another pod: it has ${count} and takes ${most}`,
	'resource-absent': (name: string, wanted: string) => `needs ${wanted} ${name}, and the node has none`,
	'resource-short': (name: string, {short, wanted, free, total}: Shortage) =>
		`${name} is ${short} short: needs ${wanted}, with ${free} of ${total} free`,
	'disk-in-use': (type: keyof typeof disks, id: string, pod: string) => `${disks[type]} ${id} is in use by ${pod}`,
	'claim-in-use': (key: string, pod: string) => `ReadWriteOncePod claim ${key} is in use by ${pod}`,
	'claim-absent': (key: string) => `claim ${key} does not exist`,
	'claim-without-volume': (key: string, volume: string) => `claim ${key} has lost its volume ${volume}`,
	'claim-terminating': (key: string) => `claim ${key} is being deleted`,
	'claim-unbound': (key: string) => `claim ${key} is not bound to a volume`,
	'volume-absent': (name: string) => `volume ${name} does not exist`,
	'volume-limit': (driver: string, most: number, used: number, more: number) =>
		`${driver} attaches at most ${counted(most, 'volume')}: ${used} in use, ${more} more needed`,
	'volume-needs': (name: string, key: string, terms: Names) =>
		`volume ${name} of claim ${key} needs ${terms.join(', or ')}`,
	'volume-elsewhere': (name: string, key: string, values: Names, found: string | undefined) =>
		`volume ${name} is in ${key}=${values.join(' or ')} ${nodeHas(found)}`,
	'spread-needs-label': (key: string) => `topology spread needs the label ${key}`,
	'spread-skewed': (selector: string, skew: number, most: number, counts: Names) =>
		`spread of ${selector}: skew would be ${skew}, over maxSkew ${most} (${counts.join(', ')})`,
	'domain-has': (domain: string, count: number) => `${domain} has ${count}`,
	'too-few-domains': (count: number, least: number) => `only ${counted(count, 'domain')} for minDomains ${least}`,
	'affinity-needs-label': (key: string) => `pod affinity needs the label ${key}`,
	'affinity-needs-pod': (selectors: Names, domain: string) =>
		`pod affinity needs a pod matching ${selectors.map((each) => each || 'any').join(' and ')} in ${domain}`,
	'own-anti-affinity': (pods: Names, domains: Names) =>
		`its anti-affinity keeps it from ${listed(pods, 3)} in ${domains.join(' and ')}`,
	'others-anti-affinity': (pods: Names, domains: Names) =>
		`the anti-affinity of ${listed(pods, 3)} keeps it out of ${domains.join(' and ')}`,
	'counting-nominees': (reason: string, pods: Names) => `${reason}, counting ${listed(pods)} nominated there`,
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

const disques = {gce: 'le disque GCE', ebs: 'le volume EBS', iscsi: 'la cible iSCSI', rbd: 'l’image RBD'};
const surLeNoeud = (label: string | undefined) =>
	label === undefined ? '(le nœud n’a pas ce label)' : `(le nœud a ${label})`;

export const fr: typeof en = {
	'held-by-gate': (gates) =>
		`retenu par ${accord(gates.length, 'la scheduling gate', 'les scheduling gates')} ${liste(gates)}`,
	'node-is-cordoned': 'cordonné',
	'pinned-by-name': (node) => `nodeName fixe le pod sur ${node}`,
	'taint-untolerated': (taint) => `le taint ${taint} n’est pas toléré`,
	'selector-needs': (terms) => `le nodeSelector exige ${terms.join(', ou ')}`,
	'affinity-needs': (terms) => `l’affinité de nœud exige ${terms.join(', ou ')}`,
	'term-unmet': (parts) => parts.join(' et ') || 'un terme vide, auquel aucun nœud ne correspond',
	'label-unmet': (wanted, found) => `${wanted} ${surLeNoeud(found)}`,
	'node-names-conflict': 'l’affinité de nœud exige deux noms de nœud différents à la fois',
	'port-taken': (port, pod) => `le port hôte ${port} est pris par ${pod}`,
	'node-full-of-pods': (count, most) => `plus de place pour un pod : le nœud en a ${count} et en accepte ${most}`,
	'resource-absent': (name, wanted) => `demande ${wanted} de ${name}, et le nœud n’en a pas`,
	'resource-short': (name, {short, wanted, free, total}) =>
		`il manque ${short} de ${name} : il en faut ${wanted}, et il en reste ${free} sur ${total}`,
	'disk-in-use': (type, id, pod) => `${pod} utilise déjà ${disques[type]} ${id}`,
	'claim-in-use': (key, pod) => `le PVC ReadWriteOncePod ${key} est utilisé par ${pod}`,
	'claim-absent': (key) => `le PVC ${key} n’existe pas`,
	'claim-without-volume': (key, volume) => `le PVC ${key} a perdu son volume ${volume}`,
	'claim-terminating': (key) => `le PVC ${key} est en cours de suppression`,
	'claim-unbound': (key) => `le PVC ${key} n’est lié à aucun volume`,
	'volume-absent': (name) => `le volume ${name} n’existe pas`,
	'volume-limit': (driver, most, used, more) =>
		`${driver} attache au plus ${compte(most, 'volume')} : ${compte(used, 'utilisé')}, et il en faut ${more} de plus`,
	'volume-needs': (name, key, terms) => `le volume ${name} du PVC ${key} exige ${terms.join(', ou ')}`,
	'volume-elsewhere': (name, key, values, found) =>
		`le volume ${name} est dans ${key}=${values.join(' ou ')} ${surLeNoeud(found)}`,
	'spread-needs-label': (key) => `la répartition topologique exige le label ${key}`,
	'spread-skewed': (selector, skew, most, counts) =>
		`répartition de ${selector} : l’écart serait de ${skew}, au-delà de maxSkew ${most} (${counts.join(', ')})`,
	'domain-has': (domain, count) => `${domain} en a ${count}`,
	'too-few-domains': (count, least) => `seulement ${compte(count, 'domaine')} pour minDomains ${least}`,
	'affinity-needs-label': (key) => `l’affinité de pod exige le label ${key}`,
	'affinity-needs-pod': (selectors, domain) =>
		`l’affinité de pod exige un pod correspondant à ${selectors.map((each) => each || 'n’importe quel label').join(' et ')} dans ${domain}`,
	'own-anti-affinity': (pods, domains) => `son anti-affinité l’écarte de ${liste(pods, 3)} dans ${liste(domains)}`,
	'others-anti-affinity': (pods, domains) => `l’anti-affinité de ${liste(pods, 3)} l’exclut de ${liste(domains)}`,
	'counting-nominees': (reason, pods) =>
		`${reason}, en comptant ${liste(pods)}, ${accord(pods.length, 'nominé')} sur ce nœud`,
	'other-scheduler': (id, name) => `${id} est placé par ${name}, dont on ignore les règles`,
	'dynamic-resources': (id) => `${id} demande des ressources dynamiques, qui ne sont pas modélisées`,
	'namespace-labels-unknown': (id) =>
		`une règle d’affinité visant ${id} choisit des namespaces d’après des labels inconnus`,
	'placed-with-gap': (kind, reason) => `les objets ${kind} n’ont pas tous pu être lus : ${reason}`,
	'claim-unread': (key) => `le PVC ${key} est introuvable : on ignore où son volume peut s’attacher`,
	'provisioning-unmodelled': (key) => `le PVC ${key} n’est pas lié, et le provisionnement n’est pas modélisé`,
	'volume-unread': (name, key) => `le volume ${name} du PVC ${key} est introuvable : on ignore où il peut s’attacher`,
};
