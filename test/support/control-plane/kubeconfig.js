import {Buffer} from 'node:buffer';
import {writeFileSync} from 'node:fs';

const base64 = (text) => Buffer.from(text).toString('base64');

export const contextName = 'kubedrill-test';

export function writeKubeconfig(file, {server, serverName, ca, token, certificate, key, user = 'admin', namespace}) {
	const credentials = token
		? {token}
		: {'client-certificate-data': base64(certificate), 'client-key-data': base64(key)};
	const config = {
		apiVersion: 'v1',
		kind: 'Config',
		'current-context': contextName,
		clusters: [
			{name: contextName, cluster: {server, 'tls-server-name': serverName, 'certificate-authority-data': base64(ca)}},
		],
		users: [{name: user, user: credentials}],
		contexts: [{name: contextName, context: {cluster: contextName, user, namespace}}],
	};
	writeFileSync(file, JSON.stringify(config, undefined, 2), {mode: 0o600});
	return file;
}
