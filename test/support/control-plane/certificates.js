import {KeyObject, webcrypto} from 'node:crypto';
import * as x509 from '@peculiar/x509';

const algorithm = {name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256'};
const newKeys = () => webcrypto.subtle.generateKey(algorithm, true, ['sign', 'verify']);
const keyText = (keys) => KeyObject.from(keys.privateKey).export({type: 'sec1', format: 'pem'});

/** One self-signed certificate serves the API on loopback, or under another `host` name, and signs client certificates. */
export async function createAuthority(host = 'localhost') {
	const keys = await newKeys();
	const authority = await x509.X509CertificateGenerator.createSelfSigned({
		name: 'CN=kubedrill-test',
		keys,
		signingAlgorithm: algorithm,
		extensions: [
			new x509.BasicConstraintsExtension(true),
			new x509.SubjectAlternativeNameExtension([
				{type: 'ip', value: '127.0.0.1'},
				{type: 'dns', value: host},
			]),
		],
	});

	return {
		certificate: authority.toString('pem'),
		key: keyText(keys),
		async issue(user, groups) {
			const userKeys = await newKeys();
			const certificate = await x509.X509CertificateGenerator.create({
				subject: [...groups.map((group) => ({O: [group]})), {CN: [user]}],
				issuer: authority.subject,
				publicKey: userKeys.publicKey,
				signingKey: keys.privateKey,
				signingAlgorithm: algorithm,
			});
			return {certificate: certificate.toString('pem'), key: keyText(userKeys)};
		},
	};
}

/** A server's `identity` for loopback, and the `intermediate` authority that signed it, whose root is not given. */
export async function createChain() {
	const [rootKeys, middleKeys, keys] = await Promise.all([newKeys(), newKeys(), newKeys()]);
	const sign = async (subject, {publicKey}, [issuer, {privateKey}], extension) => {
		const fields = {subject, issuer, publicKey, signingKey: privateKey, signingAlgorithm: algorithm};
		const certificate = await x509.X509CertificateGenerator.create({...fields, extensions: [extension]});
		return certificate.toString('pem');
	};

	const loopback = new x509.SubjectAlternativeNameExtension([{type: 'ip', value: '127.0.0.1'}]);
	return {
		intermediate: await sign('CN=middle', middleKeys, ['CN=root', rootKeys], new x509.BasicConstraintsExtension(true)),
		identity: {cert: await sign('CN=server', keys, ['CN=middle', middleKeys], loopback), key: keyText(keys)},
	};
}
