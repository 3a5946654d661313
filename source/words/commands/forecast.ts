// The forecast and audit commands.
import {liste, listed, pasteable} from '../grammar.ts';
import {inLanguage} from '../language.ts';

const en = {
	forecast:
		'Performs an action on a simulated copy, and tells how it ends. Changes nothing.\nExits with 0 only if it is safe.',
	zone: 'outage: every node of this zone',
	filename: 'apply: a file, as with kubectl',
	namespace: 'apply: the namespace of objects that name none',
	noTaint: 'The taint is missing.',
	noFile: 'The file to apply is missing.',
	emptyZone: (zone: string) => `No node is in zone "${zone}".`,
	zones: (names: string[]) => (names.length > 0 ? `The zones are ${listed(names, 10)}.` : 'No node names a zone.'),
	noForm: (word: string) => `"${word}" is not something to forecast.`,
	strayFlag: (flag: string, word: string) => `${flag} has no meaning for "forecast ${word}".`,
	confirmed: 'Each of these was confirmed by a forecast with it applied',
	audit:
		"Forecasts every node's drain and every zone's loss, each alone, and offers proven fixes. Changes nothing.\nExits with 1 if any is not safe. --ignore-daemonsets is implied.",
	namespaces: 'Count only these namespaces (repeatable, or a,b)',
	junit: 'Also write JUnit XML',
	noNamespace: (name: string) => `There is no namespace "${name}".`,
	listsNamespaces: () => `"${pasteable('kubectl get namespaces')}" lists them.`,
	auditOf: (namespaces: string[]) => (namespaces.length > 0 ? `Audit of ${namespaces.join(', ')}` : 'Audit'),
	progress: (phase: string, done: number, total: number) => `${phase}: ${done} of ${total}`,
};

const fr: typeof en = {
	forecast:
		'Exécute une action sur une copie simulée, et en donne l’issue. Ne modifie rien.\nNe sort avec 0 que si l’action est sûre.',
	zone: 'outage : tous les nœuds de cette zone',
	filename: 'apply : un fichier, comme avec kubectl',
	namespace: 'apply : le namespace des objets qui n’en indiquent pas',
	noTaint: 'Il manque le taint.',
	noFile: 'Il manque le fichier à appliquer.',
	emptyZone: (zone) => `Aucun nœud n’est dans la zone « ${zone} ».`,
	zones: (names) => (names.length > 0 ? `Zones du cluster : ${liste(names, 10)}.` : 'Aucun nœud n’indique de zone.'),
	noForm: (word) => `« ${word} » n’est pas une action que l’on peut prévoir.`,
	strayFlag: (flag, word) => `${flag} n’a pas de sens pour « forecast ${word} ».`,
	confirmed: 'Chacun de ces correctifs a été confirmé par une nouvelle prévision',
	audit:
		'Prévoit, un par un, le drain de chaque nœud et la perte de chaque zone, et propose des correctifs vérifiés. Ne modifie rien.\nSort avec 1 si un cas n’est pas sûr. --ignore-daemonsets est implicite.',
	namespaces: 'Ne compter que ces namespaces (répétable, ou a,b)',
	junit: 'Écrire aussi un fichier XML JUnit',
	noNamespace: (name) => `Le namespace « ${name} » n’existe pas.`,
	listsNamespaces: () => `« ${pasteable('kubectl get namespaces')} » en donne la liste.`,
	auditOf: (namespaces) => (namespaces.length > 0 ? `Audit de ${liste(namespaces, Infinity)}` : 'Audit'),
	progress: (phase, done, total) => `${phase} : ${done} sur ${total}`,
};

export const words = inLanguage(en, fr);
