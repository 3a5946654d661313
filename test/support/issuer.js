/* eslint-disable camelcase -- OAuth's own names */
import {Buffer} from 'node:buffer';
import {generateKeyPairSync, randomUUID, sign} from 'node:crypto';
import {once} from 'node:events';
import https from 'node:https';
import {text} from 'node:stream/consumers';
import {createAuthority} from './control-plane/certificates.js';

const encoded = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');

/** An OpenID issuer on loopback, for the client `kubernetes` with the secret `s3cret`. */
export async function startIssuer() {
	const {certificate: ca, key} = await createAuthority();
	const {publicKey, privateKey} = generateKeyPairSync('rsa', {modulusLength: 2048});
	const logins = new Map();
	const server = https.createServer({cert: ca, key}).unref();
	await once(server.listen(0, '127.0.0.1'), 'listening');
	const url = `https://127.0.0.1:${server.address().port}`;

	function idToken(seconds) {
		const now = Math.floor(Date.now() / 1000);
		const claims = {iss: url, aud: 'kubernetes', sub: 'ada', groups: ['ops'], iat: now, exp: now + seconds};
		const signed = `${encoded({alg: 'RS256'})}.${encoded({...claims, jti: randomUUID()})}`;
		return `${signed}.${sign('sha256', Buffer.from(signed), privateKey).toString('base64url')}`;
	}

	function refreshToken(login) {
		const token = randomUUID();
		logins.set(token, login);
		return token;
	}

	function grant(form, authorization) {
		const basic = `Basic ${Buffer.from('kubernetes:s3cret').toString('base64')}`;
		const login = logins.get(form.get('refresh_token'));
		if (form.get('client_secret') !== 's3cret' && authorization !== basic) {
			return [401, {error: 'invalid_client'}];
		}

		if (!login) {
			return [400, {error: 'invalid_grant', error_description: `spent or unknown: ${form.get('refresh_token')}`}];
		}

		login.refreshes++;
		const successor = login.rotates && logins.delete(form.get('refresh_token')) ? refreshToken(login) : undefined;
		return [200, {token_type: 'Bearer', access_token: 'a', id_token: idToken(login.seconds), refresh_token: successor}];
	}

	const documents = {
		'/.well-known/openid-configuration': {issuer: url, token_endpoint: `${url}/token`, jwks_uri: `${url}/keys`},
		'/keys': {keys: [publicKey.export({format: 'jwk'})]},
	};
	server.on('request', async (request, response) => {
		const form = new URLSearchParams(await text(request));
		const [status, body] =
			request.url === '/token' ? grant(form, request.headers.authorization) : [200, documents[request.url]];
		response.writeHead(status, {'content-type': 'application/json'}).end(JSON.stringify(body));
	});

	return {
		url,
		ca,
		/** An expired login: an auth-provider's `config`, and a count of its `refreshes`. */
		logIn({rotates = true, seconds = 3600} = {}) {
			const login = {rotates, seconds, refreshes: 0};
			login.config = {
				'idp-issuer-url': url,
				'idp-certificate-authority-data': Buffer.from(ca).toString('base64'),
				'client-id': 'kubernetes',
				'client-secret': 's3cret',
				'id-token': idToken(-60),
				'refresh-token': refreshToken(login),
			};
			return login;
		},
	};
}
