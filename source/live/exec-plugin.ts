import {Buffer} from 'node:buffer';
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import path from 'node:path';
import process from 'node:process';
import {text} from 'node:stream/consumers';
import type {CredentialStatus} from '@kubernetes/client-node/dist/exec_auth.js';
import {AccessError, messageOf} from '../base/errors.ts';
import {message, type Message, type Sayable} from '../base/message.ts';
import {loadYaml} from '../files/yaml.ts';
import type {Context} from './kubeconfig.ts';

type ExecConfig = {
	readonly apiVersion?: string;
	readonly command?: string;
	readonly args?: readonly string[];
	readonly env?: ReadonlyArray<{readonly name: string; readonly value: string}>;
	readonly installHint?: string;
	readonly provideClusterInfo?: boolean;
	readonly interactiveMode?: string;
};

type Extension = {readonly name: string; readonly extension: unknown};
type Launch = {readonly context: Context; readonly authority: string | undefined; readonly signal: AbortSignal};

// Long enough for a login in a browser.
const unattendedTimeout = 120_000;

function clusterInfo({cluster: {fields}}: Context, authority: string | undefined) {
	const shared = ['server', 'tls-server-name', 'insecure-skip-tls-verify', 'proxy-url', 'disable-compression'];
	const extensions = fields.extensions as Extension[] | undefined;
	return {
		...Object.fromEntries(shared.map((field) => [field, fields[field]])),
		'certificate-authority-data': authority && Buffer.from(authority).toString('base64'),
		config: extensions?.find(({name}) => name === 'client.authentication.k8s.io/exec')?.extension,
	};
}

/** As client-go, this takes YAML, and so JSON. */
function readStatus(output: string): Partial<CredentialStatus> | undefined {
	try {
		const {status} = loadYaml(output, '')[0] as {status: Partial<CredentialStatus>};
		return (status.token ?? status.clientCertificateData) ? status : undefined;
	} catch {
		return undefined;
	}
}

/** Resolves with its output, its complaints, and how it ended. */
async function run(exec: ExecConfig, {context, authority, signal}: Launch) {
	const {command = '', apiVersion} = exec;
	// Raw mode means that the console has the terminal.
	const hasTerminal = process.stderr.isTTY && !process.stdin.isRaw && !context.isHurried;
	const interactive = [hasTerminal, process.stdin.isTTY, exec.interactiveMode !== 'Never'].every(Boolean);
	const spec = {interactive, cluster: exec.provideClusterInfo ? clusterInfo(context, authority) : undefined};
	const info = {name: 'KUBERNETES_EXEC_INFO', value: JSON.stringify({kind: 'ExecCredential', apiVersion, spec})};
	const program = path.basename(command) === command ? command : path.resolve(context.user?.file ?? '', '..', command);
	const child = spawn(program, exec.args ?? [], {
		env: {...context.env, ...Object.fromEntries([...(exec.env ?? []), info].map(({name, value}) => [name, value]))},
		stdio: [interactive ? 'inherit' : 'ignore', 'pipe', hasTerminal ? 'inherit' : 'pipe'],
		// Away from the terminal, where it could still open /dev/tty to prompt.
		detached: context.isHurried,
		signal: interactive ? signal : AbortSignal.any([signal, AbortSignal.timeout(unattendedTimeout)]),
	});
	const ending: Promise<unknown[]> = once(child, 'exit');
	return Promise.all([child.stdout ? text(child.stdout) : '', child.stderr ? text(child.stderr) : '', ending]);
}

/** Runs a credential plugin once. Client-node's own launcher hides a plugin's prompts, and cannot be stopped. */
export async function runExecPlugin(launch: Launch) {
	const {context} = launch;
	const exec = context.user?.exec as ExecConfig;
	const failure = (what: Message, hint?: Sayable) =>
		new AccessError(message('plugin-trouble', String(exec.command), context.name, what), hint);

	const [output, complaint, [code, signal]] = await run(exec, launch).catch((error: unknown) => {
		throw error instanceof Error && error.name === 'AbortError'
			? failure(message('plugin-slow'))
			: failure(message('plugin-not-run', messageOf(error)), exec.installHint ?? message('plugin-install'));
	});
	if (code !== 0) {
		throw failure(message('plugin-failed', complaint.trim().slice(-500), String(code ?? signal)));
	}

	const status = readStatus(output);
	if (!status) {
		throw failure(message('plugin-no-credential'));
	}

	const {token, clientCertificateData: cert, clientKeyData: key, expirationTimestamp: expiry} = status;
	return {token, cert, key, expiresAt: expiry ? Date.parse(expiry) : undefined};
}
