// Audits and their fixes.
import {accord, compte, counted, liste} from '../grammar.ts';

const uncapitalized = (text: string) => text.charAt(0).toLowerCase() + text.slice(1);

export const en = {
	'draining-nodes': 'Draining nodes',
	'losing-zones': 'Losing zones',
	'proving-fixes': 'Proving fixes',
	'budget-idle': (key: string, kind: string, name: string) => `Budget ${key} matches no pod: ${kind} ${name} has none.`,
	'budget-unmatched': (key: string, selector: string | undefined) =>
		`Budget ${key} matches no pod: its selector is ${selector === '' ? 'empty' : (selector ?? 'missing')}.`,
	'fix-pair': (first: string, second: string) => `${first}, and ${uncapitalized(second)}`,
	'fix-loosen-budget': (key: string, count: number) => `Set budget ${key} to maxUnavailable ${count}`,
	'fix-release-unready': (key: string) => `Let budget ${key} always release pods that are not ready`,
	'fix-keep-budget': (kept: string, others: string[]) => `Delete budget ${others.join(', ')}, keeping ${kept}`,
	'fix-add-budget': (id: string) => `Give ${id} a budget of maxUnavailable 1`,
	'fix-add-nodes': (count: number, model: string, pool: string | undefined, zone: string | undefined) =>
		`Add ${count === 1 ? 'a node' : `${count} nodes`} ${pool ? `to pool ${pool}` : `like ${model}`}${zone ? ` in zone ${zone}` : ''}`,
	'fix-autoscaler': (key: string, count: number, isCapped: boolean) =>
		`Raise minReplicas${isCapped ? ' and maxReplicas' : ''} of autoscaler ${key} to ${count}`,
	'fix-uncordon': (node: string) => `Uncordon ${node}`,
	'fix-label': (node: string, labels: string) => `Label ${node} ${labels}`,
	'fix-scale': (id: string, count: number) => `Scale ${id} to ${count} replicas`,
	'fix-loosen-spread': (id: string, setting: string) => `Set ${setting} on the spread of ${id}`,
	'fix-anti-affinity': (id: string) => `Make the anti-affinity of ${id} preferred rather than required`,
	'fix-spread-nodes': (id: string) => `Spread ${id} over nodes`,
	'fix-spread-zones': (id: string) => `Spread ${id} over zones`,
	'fix-tolerate': (id: string, taints: string[]) => `Let ${id} tolerate ${taints.join(', ')}`,
	'fix-narrow-tolerations': (id: string) => `Stop ${id} from tolerating a cordon`,

	// What a fix costs.
	'cost-replicas': (count: number, requests: string[]) =>
		`${counted(count, 'more pod')}${requests.length > 0 ? `, requesting ${requests.join(' ')}` : ''}`,
	'cost-nodes': (count: number, type: string | undefined, cores: number, gibibytes: number) =>
		`${counted(count, 'more machine')} (${type ? `${type}, ` : ''}${cores} CPU, ${gibibytes} GiB)`,
	'cost-rollout': (count: number, risk: string) => `a rollout of ${counted(count, 'pod')}, and ${risk}`,
	'cost-uneven': 'replicas may later be spread less evenly',
	'fix-unpin': (id: string, node: string) => `Take ${node} out of the nodeSelector of ${id}`,
	'cost-unpinned': 'its pods may run on nodes that lack what they needed there',
	'cost-together': 'replicas may end up side by side',
	'cost-strict': 'a pod stays Pending rather than break the spread',
	'cost-new-taints': 'a taint added later will keep its pods off',
	'cost-reserved-nodes': 'it may run on nodes that the taint was keeping it from',
	'cost-looser-budget': (count: number, all: number) => `evictions may take ${count} of ${all} pods down at once`,
	'cost-lone-pod-goes': 'with a single replica, an eviction leaves no pod ready',
	'cost-release-unready': 'a pod that was about to recover may be evicted',
	'cost-fewer-budgets': 'any other pod that a deleted budget covers loses its protection',
	'cost-new-budget': 'drains take longer, as they wait for each replacement',
	'cost-uncordon': 'pods return to a node that someone had set aside',
	'cost-label': 'other pods that select the label may land there, and a node that replaces it will lack it',

	// Why the usual fix is not offered.
	'kept-by-owner': (kind: string, name: string) =>
		`Make any change in its ${kind}, ${name}: one made directly would be put back.`,
	'kept-by-operator': 'Make any change through its operator: one made directly would be put back.',
	'kept-budget': (key: string) => `Leave budget ${key} as it is: it guards the pods of an operator.`,
	'bar-autoscalers': 'Several autoscalers compete for its replica count: keep one first.',
	'bar-single-attach': 'Its disk serves one node at a time, so a second replica cannot help: plan for the downtime.',
	'bar-recreate': 'Its Recreate strategy suggests that two must never run at once: plan for the downtime.',
	'bar-lone-disk':
		'A second replica would start on an empty disk: add one only if the application replicates its data.',
};

export const fr: typeof en = {
	'draining-nodes': 'Drain des nœuds',
	'losing-zones': 'Perte des zones',
	'proving-fixes': 'Vérification des correctifs',
	'budget-idle': (key, kind, name) => `Le budget ${key} ne couvre aucun pod : le ${kind} ${name} n’en a pas.`,
	'budget-unmatched': (key, selector) =>
		`Le budget ${key} ne couvre aucun pod : son sélecteur est ${selector === '' ? 'vide' : (selector ?? 'absent')}.`,
	'fix-pair': (first, second) => `${first}, et ${uncapitalized(second)}`,
	'fix-loosen-budget': (key, count) => `Passer le budget ${key} à maxUnavailable ${count}`,
	'fix-release-unready': (key) => `Laisser le budget ${key} toujours libérer les pods qui ne sont pas prêts`,
	'fix-keep-budget': (kept, others) =>
		`Supprimer ${accord(others.length, 'le budget', 'les budgets')} ${liste(others)}, en gardant ${kept}`,
	'fix-add-budget': (id) => `Donner à ${id} un budget de maxUnavailable 1`,
	'fix-add-nodes': (count, model, pool, zone) =>
		`Ajouter ${count === 1 ? 'un nœud' : `${count} nœuds`} ${pool ? `au pool ${pool}` : `comme ${model}`}${zone ? ` dans la zone ${zone}` : ''}`,
	'fix-autoscaler': (key, count, isCapped) =>
		`Monter minReplicas${isCapped ? ' et maxReplicas' : ''} à ${count} sur l’autoscaler ${key}`,
	'fix-uncordon': (node) => `Décordonner ${node}`,
	'fix-label': (node, labels) => `Ajouter ${labels} aux labels de ${node}`,
	'fix-scale': (id, count) => `Passer ${id} à ${compte(count, 'réplica')}`,
	'fix-loosen-spread': (id, setting) => `Mettre ${setting} sur la contrainte de répartition de ${id}`,
	'fix-anti-affinity': (id) => `Rendre l’anti-affinité de ${id} préférée plutôt qu’obligatoire`,
	'fix-spread-nodes': (id) => `Répartir ${id} entre les nœuds`,
	'fix-spread-zones': (id) => `Répartir ${id} entre les zones`,
	'fix-tolerate': (id, taints) => `Faire tolérer ${liste(taints)} à ${id}`,
	'fix-narrow-tolerations': (id) => `Empêcher ${id} de tolérer un cordon`,

	'cost-replicas': (count, requests) =>
		`${compte(count, 'pod')} de plus${requests.length > 0 ? `, soit ${requests.join(' ')} de requests` : ''}`,
	'cost-nodes': (count, type, cores, gibibytes) =>
		`${compte(count, 'machine')} de plus (${type ? `${type}, ` : ''}${cores} CPU, ${gibibytes} Gio)`,
	'cost-rollout': (count, risk) => `le redéploiement de ${compte(count, 'pod')}, et ${risk}`,
	'cost-uneven': 'les réplicas peuvent ensuite être moins bien répartis',
	'fix-unpin': (id, node) => `Retirer ${node} du nodeSelector de ${id}`,
	'cost-unpinned': 'ses pods peuvent tourner sur des nœuds qui n’ont pas ce qu’ils y cherchaient',
	'cost-together': 'les réplicas peuvent finir côte à côte',
	'cost-strict': 'un pod reste en attente plutôt que de rompre la répartition',
	'cost-new-taints': 'un taint ajouté plus tard écartera ses pods',
	'cost-reserved-nodes': 'il peut tourner sur des nœuds dont le taint l’écartait',
	'cost-looser-budget': (count, all) => `les évictions peuvent arrêter ${compte(count, 'pod')} sur ${all} à la fois`,
	'cost-lone-pod-goes': 'avec un seul réplica, une éviction ne laisse aucun pod prêt',
	'cost-release-unready': 'un pod sur le point de se rétablir peut être évincé',
	'cost-fewer-budgets': 'tout autre pod couvert par un budget supprimé perd sa protection',
	'cost-new-budget': 'les drains durent plus longtemps, car ils attendent chaque remplaçant',
	'cost-uncordon': 'des pods reviennent sur un nœud que quelqu’un avait mis de côté',
	'cost-label': 'd’autres pods qui demandent ce label peuvent y venir, et un nœud qui le remplace ne l’aura pas',

	'kept-by-owner': (kind, name) =>
		`Faites toute modification dans son objet ${kind}, ${name} : une modification directe serait annulée.`,
	'kept-by-operator': 'Passez par son opérateur : une modification directe serait annulée.',
	'kept-budget': (key) => `Ne touchez pas au budget ${key} : il protège les pods d’un opérateur.`,
	'bar-autoscalers': 'Plusieurs autoscalers se disputent son nombre de réplicas : n’en gardez d’abord qu’un.',
	'bar-single-attach':
		'Son disque ne sert qu’un nœud à la fois, et un second réplica n’y changerait rien : prévoyez la coupure.',
	'bar-recreate': 'Sa stratégie Recreate suggère que deux pods ne doivent jamais coexister : prévoyez la coupure.',
	'bar-lone-disk':
		'Un second réplica démarrerait sur un disque vide : n’en ajoutez un que si l’application réplique ses données.',
};
