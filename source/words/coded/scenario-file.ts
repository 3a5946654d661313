import {compte, counted, didYouMean, liste, listed, vouliezVous} from '../grammar.ts';

type Names = readonly string[];

const subject = (field?: string) => (field === undefined ? 'A scenario' : `"${field}"`);

export const en = {
	'scenario-mistakes': (count: number) => `${counted(count, 'mistake')}. docs/scenarios.md describes every field.`,
	'scenario-suggestion': (nearest: string | undefined, words: Names) =>
		didYouMean(nearest) ?? (words.length > 0 ? `Use one of: ${listed(words, 30)}.` : ''),
	'no-scenario': (name: string, suggestion: string) => [
		`There is no scenario named "${name}".`,
		`${suggestion} \`kubedrill scenarios\` lists them.`,
	],
	'scenario-documents': (isMany: boolean) =>
		`A scenario is one YAML document, and this file has ${isMany ? 'more' : 'none'}.`,
	'scenario-shape': 'It needs a name and a list of steps; manifests go under `apply`.',
	'scenario-too-new': (found: number, most: number) =>
		`This is format version ${found}, and this kubedrill reads up to ${most}. Upgrade it.`,
	'scenario-files': (most: number) => [`A scenario may read up to ${most} files.`, 'Split it.'],
	'scenario-steps': (most: number) => `A scenario may have up to ${most} steps, counting repeats and includes.`,
	'scenario-name': 'Use up to 63 lower-case letters, digits, "-" and ".".',
	'include-unread': (name: string) => `${name} was not read.`,
	'include-circle': (names: Names) => `These includes go round in a circle: ${names.join(' > ')}.`,
	'include-depth': (most: number) => `Includes may nest up to ${most} deep.`,
	'include-variable': (scenario: string, name: string) => `${scenario} has no variable "${name}".`,

	'variable-name': 'Name a variable with letters and digits, and without the $.',
	'variable-reserved': '$namespace is always the scenario’s own. Choose another name.',
	'variable-undefined': (name: string, suggestion: string) =>
		`$${name} is not defined here. ${suggestion} Write $$ for a dollar sign.`,
	'variable-unknown': (name: string) => `There is no variable "${name}" to set.`,
	'variable-unset': (who: string, name: string) => [`${who} needs a value for "${name}".`, `Add --set ${name}=VALUE.`],
	'variable-values': (flaws: Names) => [flaws.join(' '), 'Check the values of the step’s variables.'],

	'takes-text': 'text',
	'takes-example': (example: string) => `text such as ${example}`,
	'takes-whole': 'a whole number',
	'takes-number': 'a number',
	'takes-boolean': 'true or false',
	'takes-list': 'a list',
	'takes-mapping': 'a mapping',
	'entry-type': (field: string | undefined, types: Names) => `${subject(field)} takes ${types.join(' or ')}.`,
	'entry-missing': (field?: string) => `${subject(field)} is missing.`,
	'entry-empty': (field?: string) => `${subject(field)} must not be empty.`,
	'entry-small': (field: string | undefined, least: number, mayEqual?: boolean) =>
		`${subject(field)} must be ${mayEqual ? 'at least' : 'above'} ${least}.`,
	'entry-unknown': (field: string) => `"${field}" is not a field here.`,
	'entry-value': (value: string) => `"${value}" is not allowed here.`,
	'entry-language': 'Name a language like en or fr, and quote text that has a colon.',
	'entry-object': (text: string) => [
		`"${text}" does not name a pod or one of the scenario’s objects.`,
		'Write it like deployment/web, pdb/web or pod/NAMESPACE/NAME.',
	],
	'entry-workload': (text: string) => [
		`"${text}" does not name a workload.`,
		'Write it like web, shop/web or shop/StatefulSet/db.',
	],

	'give-bounds': 'Give min, max or both.',
	'give-ordered-bounds': 'min is above max.',
	'give-nodes': 'Give either node (names) or nodes (a label selector).',
	'give-pods': 'Give either pods (a label selector) or workload.',
	'give-spread': 'Give maxSkew or counts.',
	'give-check': (checks: Names) => `Say what to check: ${checks.join(', ')}.`,
	'give-moved': 'cause and after go with moved.',
	'give-zones': 'Give as many zones as nodes.',
	'give-pod-alone': 'With pods, one pod is picked: only as, namespace and random go with it.',
	'step-not-mapping': 'A step is a mapping, such as "say: Hello".',
	'step-two-actions': (first: string) =>
		`A step has one action, and this one has "${first}" already. Start a new step.`,
	'step-idle': 'This step does nothing. Give it an action, expect or say.',
	'step-not-refusable': (actions: Names) => `It goes with ${actions.join(', ')}.`,

	'step-manifest': 'A manifest',
	'step-patched-manifest': 'The patched manifest',
	'step-patches-other': (kind: string, name: string) => [
		`The scenario has applied no ${kind} ${name}.`,
		'It can patch only its own.',
	],
	'applied-kind': (kind: string, version: string, allowed: Names) =>
		`A scenario cannot create a ${kind} of ${version}. It can create: ${allowed.join(', ')}.`,
	'applied-nameless': 'Give the object a name: generateName is not supported.',
	'applied-namespace': (object: string) =>
		`A scenario works in a namespace of its own: remove the namespace of ${object}.`,
	'applied-global-default': 'A global default would change the priority of other people’s pods. Remove it.',
	'applied-class': (name: string, suggestion: string) =>
		`A scenario may use only the priority classes that it has applied, not "${name}". ${suggestion}`,
};

const sujet = (field?: string) => (field === undefined ? 'Un scénario' : `« ${field} »`);

export const fr: typeof en = {
	'scenario-mistakes': (count) => `${compte(count, 'erreur')}. docs/scenarios.md décrit chaque champ.`,
	'scenario-suggestion': (nearest, words) =>
		vouliezVous(nearest) ?? (words.length > 0 ? `Choisissez parmi ${liste(words, 30)}.` : ''),
	'no-scenario': (name, suggestion) => [
		`Aucun scénario ne s’appelle « ${name} ».`,
		`${suggestion} « kubedrill scenarios » en donne la liste.`,
	],
	'scenario-documents': (isMany) =>
		`Un scénario est un seul document YAML, et ce fichier ${isMany ? 'en contient plusieurs' : 'n’en contient aucun'}.`,
	'scenario-shape': 'Il lui faut un nom (name) et une liste d’étapes (steps) ; les manifestes vont sous « apply ».',
	'scenario-too-new': (found, most) =>
		`Ce fichier est au format ${found}, et ce kubedrill lit jusqu’au format ${most}. Mettez-le à jour.`,
	'scenario-files': (most) => [`Un scénario peut lire ${most} fichiers au plus.`, 'Découpez-le.'],
	'scenario-steps': (most) => `Un scénario peut compter ${most} étapes au plus, répétitions et inclusions comprises.`,
	'scenario-name': 'Utilisez au plus 63 caractères : minuscules, chiffres, « - » et « . ».',
	'include-unread': (name) => `${name} n’a pas été lu.`,
	'include-circle': (names) => `Ces inclusions tournent en rond : ${names.join(' > ')}.`,
	'include-depth': (most) => `Les inclusions peuvent s’imbriquer sur ${most} niveaux au plus.`,
	'include-variable': (scenario, name) => `${scenario} n’a pas de variable « ${name} ».`,

	'variable-name': 'Nommez une variable avec des lettres et des chiffres, sans le $.',
	'variable-reserved': '$namespace désigne toujours celui du scénario. Choisissez un autre nom.',
	'variable-undefined': (name, suggestion) =>
		`La variable $${name} n’est pas définie ici. ${suggestion} Écrivez $$ pour obtenir un dollar.`,
	'variable-unknown': (name) => `Il n’y a pas de variable « ${name} » à définir.`,
	'variable-unset': (who, name) => [`${who} demande une valeur pour « ${name} ».`, `Ajoutez --set ${name}=VALEUR.`],
	'variable-values': (flaws) => [flaws.join(' '), 'Vérifiez les valeurs des variables de l’étape.'],

	'takes-text': 'du texte',
	'takes-example': (example) => `un texte comme ${example}`,
	'takes-whole': 'un nombre entier',
	'takes-number': 'un nombre',
	'takes-boolean': 'true ou false',
	'takes-list': 'une liste',
	'takes-mapping': 'un dictionnaire',
	'entry-type': (field, types) => `${sujet(field)} attend ${types.join(' ou ')}.`,
	'entry-missing': (field) => `${sujet(field)} manque.`,
	'entry-empty': (field) => `${sujet(field)} ne doit pas être vide.`,
	'entry-small': (field, least, mayEqual) =>
		`${sujet(field)} doit ${mayEqual ? 'valoir au moins' : 'dépasser'} ${least}.`,
	'entry-unknown': (field) => `Le champ « ${field} » n’existe pas ici.`,
	'entry-value': (value) => `La valeur « ${value} » n’est pas admise ici.`,
	'entry-language':
		'Nommez une langue comme en ou fr, et mettez entre guillemets tout texte qui contient un deux-points.',
	'entry-object': (text) => [
		`« ${text} » ne désigne ni un pod ni un objet du scénario.`,
		'Écrivez par exemple deployment/web, pdb/web ou pod/NAMESPACE/NOM.',
	],
	'entry-workload': (text) => [
		`« ${text} » ne désigne pas un workload.`,
		'Écrivez par exemple web, shop/web ou shop/StatefulSet/db.',
	],

	'give-bounds': 'Indiquez min, max ou les deux.',
	'give-ordered-bounds': 'min dépasse max.',
	'give-nodes': 'Indiquez soit node (des noms), soit nodes (un sélecteur de labels).',
	'give-pods': 'Indiquez soit pods (un sélecteur de labels), soit workload.',
	'give-spread': 'Indiquez maxSkew ou counts.',
	'give-check': (checks) => `Dites ce qu’il faut vérifier : ${checks.join(', ')}.`,
	'give-moved': 'cause et after s’emploient avec moved.',
	'give-zones': 'Indiquez autant de zones que de nœuds.',
	'give-pod-alone': 'Avec pods, un seul pod est choisi : seuls as, namespace et random l’accompagnent.',
	'step-not-mapping': 'Une étape est un dictionnaire, comme « say: Bonjour ».',
	'step-two-actions': (first) =>
		`Une étape n’a qu’une action, et celle-ci a déjà « ${first} ». Commencez une nouvelle étape.`,
	'step-idle': 'Cette étape ne fait rien. Donnez-lui une action, expect ou say.',
	'step-not-refusable': (actions) => `Ce champ s’emploie avec ${liste(actions, 10)}.`,

	'step-manifest': 'Un manifeste',
	'step-patched-manifest': 'Le manifeste modifié',
	'step-patches-other': (kind, name) => [
		`Le scénario n’a pas appliqué ${kind} ${name}.`,
		'Il ne peut modifier que ses propres objets.',
	],
	'applied-kind': (kind, version, allowed) =>
		`Un scénario ne peut pas créer d’objet ${kind} de ${version}. Il peut créer : ${liste(allowed, 30)}.`,
	'applied-nameless': 'Donnez un nom à l’objet : generateName n’est pas pris en charge.',
	'applied-namespace': (object) => `Un scénario travaille dans son propre namespace : retirez celui de ${object}.`,
	'applied-global-default': 'Une classe par défaut globale changerait la priorité des pods tiers. Retirez ce champ.',
	'applied-class': (name, suggestion) =>
		`Un scénario ne peut utiliser que les classes de priorité qu’il a appliquées, pas « ${name} ». ${suggestion}`,
};
