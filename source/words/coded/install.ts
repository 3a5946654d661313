export const en = {
	'server-as': (server: string, user: string) => `${server}, as ${user}`,
	'impersonating-nobody': ['--as-group and --as-uid need a user to impersonate.', 'Name one with --as USER.'],
	'pod-without-token': (file: string) => [
		`This is a pod with no kubeconfig, and no service account token at ${file}.`,
		'Set automountServiceAccountToken: true, pass --kubeconfig FILE, or try the built-in cluster with --demo.',
	],
	'pod-with-empty-kubeconfig': (files: string) => [
		`KUBECONFIG names ${files}, which is missing or empty.`,
		'Correct it, or unset it to use the cluster that this pod runs in.',
	],
	'oidc-not-refreshed': (context: string, issuer: string, reason: string) => [
		`The ID token of context "${context}" has expired, and ${issuer} did not renew it: ${reason}.`,
		'Log in again, so that the kubeconfig has new tokens.',
	],
	'oidc-no-id-token': 'its answer has no id_token',
	'link-timed-out': 'a request outlasted --request-timeout',
};

export const fr: typeof en = {
	'server-as': (server, user) => `${server}, en tant que ${user}`,
	'impersonating-nobody': [
		'--as-group et --as-uid demandent un utilisateur dont prendre l’identité.',
		'Désignez-le avec --as UTILISATEUR.',
	],
	'pod-without-token': (file) => [
		`Ce pod n’a ni kubeconfig, ni jeton de compte de service dans ${file}.`,
		'Indiquez automountServiceAccountToken: true, passez --kubeconfig FICHIER, ou essayez le cluster intégré avec --demo.',
	],
	'pod-with-empty-kubeconfig': (files) => [
		`KUBECONFIG désigne ${files}, qui est absent ou vide.`,
		'Corrigez cette variable, ou supprimez-la pour utiliser le cluster où tourne ce pod.',
	],
	'oidc-not-refreshed': (context, issuer, reason) => [
		`Le jeton d’identité du contexte « ${context} » a expiré, et ${issuer} ne l’a pas renouvelé : ${reason}.`,
		'Reconnectez-vous, pour que le kubeconfig reçoive de nouveaux jetons.',
	],
	'oidc-no-id-token': 'sa réponse ne contient pas d’id_token',
	'link-timed-out': 'une requête a dépassé --request-timeout',
};
