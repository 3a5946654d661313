import {writeFileSync} from 'node:fs';

export const contextName = 'kubedrill-test';

export function writeKubeconfig(file, {server, ca, token, certificate, key, user = 'admin', namespace}) {
	const credentials = token ? {token} : {'client-certificate-data': btoa(certificate), 'client-key-data': btoa(key)};
	const config = {
		apiVersion: 'v1',
		kind: 'Config',
		'current-context': contextName,
		clusters: [{name: contextName, cluster: {server, 'certificate-authority-data': btoa(ca)}}],
		users: [{name: user, user: credentials}],
		contexts: [{name: contextName, context: {cluster: contextName, user, namespace}}],
	};
	writeFileSync(file, JSON.stringify(config, undefined, 2), {mode: 0o600});
	return file;
}
