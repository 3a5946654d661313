// Accepted risks, baselines, and what a change does to later drains.
import {accord, compte, counted, liste, listed} from '../grammar.ts';

export const en = {
	'accept-version': (known: number) => `This release reads version ${known} of an accept file.`,
	'accept-not-a-list': 'An accept file holds a list of entries, under "accept".',
	'accept-not-an-entry': 'An entry is a mapping: a workload or a cause, with a reason, an owner and an expiry.',
	'accept-names-nothing': 'An entry names a workload, a cause or both.',
	'accept-bad-date': 'An expiry is a date, such as 2030-01-31.',
	'accept-bad-workload': 'A workload is written shop/Deployment/web, shop/web, shop/* or shop/Job/report-*.',
	'accept-see-format': 'Write it like: accept: [{workload: shop/web, reason: …, owner: …, expires: 2030-01-31}]',
	'accepted-by': (owner: string, expires: string, reason: string) => `Accepted by ${owner} until ${expires}: ${reason}`,
	'acceptance-expired': (term: string, owner: string, expires: string) =>
		`The acceptance of ${term} by ${owner} expired after ${expires}.`,
	'acceptance-unmatched': (term: string, owner: string, expires: string) =>
		`The acceptance of ${term} by ${owner}, until ${expires}, matches nothing.`,
	'acceptance-refused': (term: string, owner: string, expires: string) =>
		`The acceptance of ${term} by ${owner}, until ${expires}, does not apply: a plan cannot accept that.`,
	'plan-outlives-acceptance': (lapses: string[]) => [
		`This plan counts on a risk that is no longer accepted. ${lapses.join(' ')}`,
		'Renew the entry or mend the risk, then save a new plan.',
	],
	'acceptance-needs-cause': (cause: string) => `Only an entry that names the cause ${cause} accepts this.`,

	'baseline-empty': (file: string) => [
		`The baseline ${file} is empty.`,
		'Make one with "kubedrill audit -o json > FILE". A shell empties that file before the audit reads it.',
	],
	'not-a-baseline': (file: string, field: string | undefined) => [
		`${file} is not the JSON of an audit${field ? `: see "${field}"` : ''}.`,
		'Make a baseline with "kubedrill audit -o json > FILE".',
	],

	'stand-in-nodes': (count: number) =>
		`The files hold no node, so the manifests run on ${counted(count, 'stand-in node')} with room for everything. To check room and zones too, add a snapshot with another --from.`,
	'never-starts': (id: string, why: string) =>
		`${id} does not start from these files alone, so its drains were not forecast: ${why}`,

	'blocks-future-drains': (nodes: string[], causes: string[]) =>
		`This change would block future drains of ${listed(nodes)} [${causes.join(', ')}].`,
	'strands-future-drains': (nodes: string[], causes: string[]) =>
		`This change would block safe future drains of ${listed(nodes)}: pods would not be replaced [${causes.join(', ')}].`,
	'may-block-future-drains': (nodes: string[], causes: string[]) =>
		`This change may block future drains of ${listed(nodes)} [${causes.join(', ')}].`,
	'future-drains-sampled': (done: number, all: number) =>
		`Future drains were forecast for ${done} of the ${counted(all, 'node')} that this change bears on; "kubedrill audit" takes them all.`,
	'forecasting-future-drains': 'Forecasting future drains',
};

export const fr: typeof en = {
	'accept-version': (known) => `Cette version de kubedrill lit la version ${known} d’un fichier de risques acceptés.`,
	'accept-not-a-list': 'Un fichier de risques acceptés contient une liste d’entrées, sous « accept ».',
	'accept-not-an-entry':
		'Une entrée est un dictionnaire : un workload ou une cause, avec « reason », « owner » et « expires ».',
	'accept-names-nothing': 'Une entrée nomme un workload, une cause, ou les deux.',
	'accept-bad-date': 'Une échéance est une date, comme 2030-01-31.',
	'accept-bad-workload': 'Un workload s’écrit shop/Deployment/web, shop/web, shop/* ou shop/Job/report-*.',
	'accept-see-format': 'Écrivez-le ainsi : accept: [{workload: shop/web, reason: …, owner: …, expires: 2030-01-31}]',
	'accepted-by': (owner, expires, reason) => `Accepté par ${owner} jusqu’au ${expires} : ${reason}`,
	'acceptance-expired': (term, owner, expires) => `L’acceptation de ${term} par ${owner} a expiré après le ${expires}.`,
	'acceptance-unmatched': (term, owner, expires) =>
		`L’acceptation de ${term} par ${owner}, jusqu’au ${expires}, ne correspond à rien.`,
	'acceptance-refused': (term, owner, expires) =>
		`L’acceptation de ${term} par ${owner}, jusqu’au ${expires}, est sans effet : un plan ne peut pas accepter cela.`,
	'plan-outlives-acceptance': (lapses) => [
		`Ce plan compte sur un risque qui n’est plus accepté. ${lapses.join(' ')}`,
		'Renouvelez l’entrée ou corrigez le risque, puis enregistrez un nouveau plan.',
	],
	'acceptance-needs-cause': (cause) => `Seule une entrée qui nomme la cause ${cause} accepte ce constat.`,

	'baseline-empty': (file) => [
		`La référence ${file} est vide.`,
		'Créez-en une avec « kubedrill audit -o json > FICHIER ». Le shell vide ce fichier avant que l’audit ne le lise.',
	],
	'not-a-baseline': (file, field) => [
		`${file} n’est pas le JSON d’un audit${field ? ` : voir « ${field} »` : ''}.`,
		'Créez une référence avec « kubedrill audit -o json > FICHIER ».',
	],

	'stand-in-nodes': (count) =>
		`Les fichiers ne contiennent aucun nœud : les manifestes tournent sur ${compte(count, 'nœud fictif', 'nœuds fictifs')}, sans limite de place. Pour vérifier aussi la place et les zones, ajoutez un instantané avec un autre --from.`,
	'never-starts': (id, why) =>
		`${id} ne démarre pas avec ces seuls fichiers, et ses drains n’ont donc pas été prévus : ${why}`,

	'blocks-future-drains': (nodes, causes) =>
		`Ce changement bloquerait les futurs drains de ${liste(nodes)} [${causes.join(', ')}].`,
	'strands-future-drains': (nodes, causes) =>
		`Ce changement empêcherait de drainer ${liste(nodes)} sans dommage : des pods ne seraient pas remplacés [${causes.join(', ')}].`,
	'may-block-future-drains': (nodes, causes) =>
		`Ce changement pourrait bloquer les futurs drains de ${liste(nodes)} [${causes.join(', ')}].`,
	'future-drains-sampled': (done, all) =>
		`Les futurs drains ont été prévus pour ${done} des ${all} ${accord(all, 'nœud')} que ce changement concerne ; « kubedrill audit » les prend tous.`,
	'forecasting-future-drains': 'Prévision des futurs drains',
};
