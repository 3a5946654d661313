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
	'fix-add-nodes': (model: string, names: string[]) =>
		`Add ${counted(names.length, 'node')} like ${model}, joining as ${names.join(', ')}`,
	'fix-uncordon': (node: string) => `Uncordon ${node}`,
	'fix-label': (node: string, labels: string) => `Label ${node} ${labels}`,
	'fix-scale': (id: string, count: number) => `Scale ${id} to ${count} replicas`,
	'fix-loosen-spread': (id: string, setting: string) => `Set ${setting} on the spread of ${id}`,
	'fix-anti-affinity': (id: string) => `Make the anti-affinity of ${id} preferred rather than required`,
	'fix-spread-nodes': (id: string) => `Spread ${id} over nodes`,
	'fix-spread-zones': (id: string) => `Spread ${id} over zones`,
	'fix-tolerate': (id: string, taints: string[]) => `Let ${id} tolerate ${taints.join(', ')}`,
	'fix-narrow-tolerations': (id: string) => `Stop ${id} from tolerating a cordon`,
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
	'fix-add-nodes': (model, names) => `Ajouter ${compte(names.length, 'nœud')} comme ${model} : ${liste(names)}`,
	'fix-uncordon': (node) => `Décordonner ${node}`,
	'fix-label': (node, labels) => `Ajouter ${labels} aux labels de ${node}`,
	'fix-scale': (id, count) => `Passer ${id} à ${compte(count, 'réplica')}`,
	'fix-loosen-spread': (id, setting) => `Mettre ${setting} sur la contrainte de répartition de ${id}`,
	'fix-anti-affinity': (id) => `Rendre l’anti-affinité de ${id} préférée plutôt qu’obligatoire`,
	'fix-spread-nodes': (id) => `Répartir ${id} entre les nœuds`,
	'fix-spread-zones': (id) => `Répartir ${id} entre les zones`,
	'fix-tolerate': (id, taints) => `Faire tolérer ${liste(taints)} à ${id}`,
	'fix-narrow-tolerations': (id) => `Empêcher ${id} de tolérer un cordon`,
};
