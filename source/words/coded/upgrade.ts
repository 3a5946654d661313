import {accord, compte, counted, duration, duree, liste, listed} from '../grammar.ts';

export const en = {
	'upgrade-cannot-move': (platform: string) => [
		`With no surge and no node unavailable, ${platform} could upgrade nothing.`,
		'Give --max-surge or --max-unavailable at least 1.',
	],
	'upgrade-unrecognised': (names: readonly string[]) => [
		'The nodes show no platform that is known.',
		`Name one with --platform: ${names.join(', ')}, or a file of your own.`,
	],
	'upgrade-no-nodes': 'The cluster shows no node to upgrade.',
	'cause-do-not-disrupt': [
		'An annotation that holds the platform back',
		'Remove it for the upgrade, or set a timeout.',
	],
	'cause-version-skew': ['Versions too far apart', 'Upgrade one minor release at a time.'],
	'playing-upgrade': 'Playing the upgrade',
	'playing-settings': 'Trying other settings',

	'upgrade-fails': (node: string, timeout: number, why: string) =>
		`The upgrade fails on ${node} after ${duration(timeout)}. ${why}`,
	'upgrade-stalls': (node: string, _timeout: number, why: string) => `The upgrade waits for ever on ${node}. ${why}`,
	'upgrade-skips': (node: string, timeout: number, why: string) =>
		`The upgrade gives up on ${node} after ${duration(timeout)}, and leaves it cordoned. ${why}`,
	'upgrade-forces': (node: string, timeout: number, why: string) =>
		`The upgrade forces the pods off ${node} after ${duration(timeout)}. ${why}`,
	'upgrade-proceeds': (node: string, timeout: number, why: string) =>
		`The upgrade stops waiting for ${node} after ${duration(timeout)}, and its pods go down with it. ${why}`,
	'drain-cuts-it-fine': (node: string, time: number, timeout: number) =>
		`The drain of ${node} may take ${duration(time)} with ${duration(timeout)} allowed, and so may not end in time.`,
	'annotation-holds-pod': (annotation: string) => `it is annotated ${annotation}.`,
	'annotation-holds-node': (annotation: string) => `The node is annotated ${annotation}.`,
	'nodes-use-up-limit': (nodes: readonly string[]) =>
		`No more nodes may be unavailable, with ${listed(nodes)} already out of service.`,
	'pool-is-frozen': (pool: string) => `The disruption budget of pool ${pool} allows no node.`,
	'zero-in-roll': (id: string) => `${id} drops to zero ready pods: its last goes before a replacement is ready.`,
	'local-volumes-lost': (claims: readonly string[], nodes: readonly string[]) =>
		`The data of ${listed(claims, 3)} is lost: it is on the disks of ${listed(nodes, 3)}, which the upgrade deletes.`,
	'label-may-be-lost': (id: string, key: string, nodes: readonly string[]) =>
		`${id} needs the label ${key}, which ${listed(nodes, 3)} got outside the pool’s template. A new node may lack it.`,
	'pool-at-limit': (pool: string, limit: string) =>
		`One more node would take NodePool ${pool} past its limit of ${limit}, so its upgrade may stall.`,
	'return-may-fail': (id: string, node: string) =>
		`${id} tolerates the cordon and may come back to ${node}. The upgrade fails on a node that does not stay empty.`,
	'in-some-node-orders': (risk: string) => `In some orders: ${risk}`,

	'nodes-of-no-platform': (nodes: readonly string[]) =>
		`Left out, as they show no platform: ${listed(nodes)}. --platform takes every node.`,
	'dead-nodes-left': (nodes: readonly string[]) => `Not ready, so not upgraded: ${listed(nodes)}.`,
	'pods-await-place': (ids: readonly string[], longest: number) =>
		`Pods of ${listed(ids, 3)} stay Pending for up to ${duration(longest)}, until a node is back or a new one joins.`,
	'moved-again': (ids: readonly string[], most: number) =>
		`The only replica of ${listed(ids, 3)} lands on a node that is yet to be upgraded, and goes down up to ${most} times.`,
	'job-holds-node': (id: string, nodes: readonly string[]) =>
		`The upgrade of ${listed(nodes, 3)} waits for ${id} to finish, which the time leaves out.`,
	'orders-played': (tried: number, alike: number) =>
		`${counted(tried, 'order')} of nodes and pods played${alike < tried ? `; the worst is shown, and ${alike} ended so` : ', with the same verdict'}.`,
	'node-time-assumed': (time: number) => `A node is taken to be ready in ${duration(time)} (--node-time).`,
};

export const fr: typeof en = {
	'upgrade-cannot-move': (platform) => [
		`Sans nœud en plus ni nœud indisponible, ${platform} ne pourrait rien mettre à niveau.`,
		'Donnez au moins 1 à --max-surge ou à --max-unavailable.',
	],
	'upgrade-unrecognised': (names) => [
		'Les nœuds ne révèlent aucune plateforme connue.',
		`Indiquez-en une avec --platform : ${names.join(', ')}, ou votre propre fichier.`,
	],
	'upgrade-no-nodes': 'Le cluster ne montre aucun nœud à mettre à niveau.',
	'cause-do-not-disrupt': [
		'Une annotation qui retient la plateforme',
		'Retirez-la pour la mise à niveau, ou fixez un délai.',
	],
	'cause-version-skew': ['Des versions trop éloignées', 'Avancez d’une version mineure à la fois.'],
	'playing-upgrade': 'Simulation de la mise à niveau',
	'playing-settings': 'Essai d’autres réglages',

	'upgrade-fails': (node, timeout, why) => `La mise à niveau échoue sur ${node} après ${duree(timeout)}. ${why}`,
	'upgrade-stalls': (node, _timeout, why) => `La mise à niveau attend sans fin sur ${node}. ${why}`,
	'upgrade-skips': (node, timeout, why) =>
		`La mise à niveau renonce à ${node} après ${duree(timeout)}, et le laisse cordonné. ${why}`,
	'upgrade-forces': (node, timeout, why) =>
		`La mise à niveau supprime de force les pods de ${node} après ${duree(timeout)}. ${why}`,
	'upgrade-proceeds': (node, timeout, why) =>
		`La mise à niveau cesse d’attendre ${node} après ${duree(timeout)}, et ses pods s’arrêtent avec lui. ${why}`,
	'drain-cuts-it-fine': (node, time, timeout) =>
		`Le drain de ${node} peut prendre ${duree(time)} pour un délai de ${duree(timeout)}, et risque de ne pas finir à temps.`,
	'annotation-holds-pod': (annotation) => `il porte l’annotation ${annotation}.`,
	'annotation-holds-node': (annotation) => `Le nœud porte l’annotation ${annotation}.`,
	'nodes-use-up-limit': (nodes) =>
		`Aucun autre nœud ne peut être indisponible : ${liste(nodes)} ${accord(nodes.length, 'est', 'sont')} déjà hors service.`,
	'pool-is-frozen': (pool) => `Le budget de perturbation du pool ${pool} n’autorise aucun nœud.`,
	'zero-in-roll': (id) => `${id} tombe à zéro pod prêt : le dernier part avant qu’un remplaçant soit prêt.`,
	'local-volumes-lost': (claims, nodes) =>
		`Les données de ${liste(claims, 3)} sont perdues : elles sont sur les disques de ${liste(nodes, 3)}, que la mise à niveau supprime.`,
	'label-may-be-lost': (id, key, nodes) =>
		`${id} exige le label ${key}, posé sur ${liste(nodes, 3)} hors du modèle du pool. Un nouveau nœud peut ne pas l’avoir.`,
	'pool-at-limit': (pool, limit) =>
		`Un nœud de plus ferait dépasser au NodePool ${pool} sa limite de ${limit} : sa mise à niveau risque de s’enliser.`,
	'return-may-fail': (id, node) =>
		`${id} tolère le cordon et peut revenir sur ${node}. La mise à niveau échoue sur un nœud qui ne reste pas vide.`,
	'in-some-node-orders': (risk) => `Selon l’ordre suivi : ${risk}`,

	'nodes-of-no-platform': (nodes) =>
		`${accord(nodes.length, 'Laissé')} de côté, faute de plateforme reconnue : ${liste(nodes)}. --platform s’applique à tous les nœuds.`,
	'dead-nodes-left': (nodes) => `Non ${accord(nodes.length, 'prêt')}, donc non mis à niveau : ${liste(nodes)}.`,
	'pods-await-place': (ids, longest) =>
		`Des pods de ${liste(ids, 3)} restent Pending jusqu’à ${duree(longest)}, le temps qu’un nœud revienne ou arrive.`,
	'moved-again': (ids, most) =>
		`L’unique réplica de ${liste(ids, 3)} arrive sur un nœud qui reste à traiter, et s’arrête jusqu’à ${most} fois.`,
	'job-holds-node': (id, nodes) =>
		`La mise à niveau de ${liste(nodes, 3)} attend la fin de ${id}, que la durée ne compte pas.`,
	'orders-played': (tried, alike) =>
		`${compte(tried, 'ordre')} de nœuds et de pods ${accord(tried, 'simulé')}${alike < tried ? ` ; le pire est montré, et ${alike} ${accord(alike, 'finit', 'finissent')} ainsi` : ', avec le même verdict'}.`,
	'node-time-assumed': (time) => `On suppose qu’un nœud est prêt en ${duree(time)} (--node-time).`,
};
