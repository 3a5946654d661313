import {readFileSync, symlinkSync} from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {parse} from 'yaml';
import {spawnProgram} from '../support/cli.js';
import {cliPath, temporaryFolder} from '../support/environment.js';
import {deployment} from '../support/manifests.js';
import {realTest} from '../support/real-test.js';

const {plugins} = parse(readFileSync(new URL('../../integrations/k9s.yaml', import.meta.url), 'utf8'));

realTest('each key of the k9s plugin answers for the selected object', async (t, cluster) => {
	await cluster.apply(deployment('web', {replicas: 1}));
	const [{metadata, spec}] = await cluster.waitForPods(1);
	const bin = temporaryFolder();
	symlinkSync(cliPath, path.join(bin, 'kubedrill'));

	async function press({command, args, scopes}, kubeconfig, env) {
		const values = new Map([
			['$KUBECONFIG', kubeconfig],
			['$CONTEXT', cluster.context],
			['$NAMESPACE', metadata.namespace],
			['$NAME', scopes.includes('pods') ? metadata.name : spec.nodeName],
			['$COL-NODE', spec.nodeName],
		]);
		const substituted = args.map((word) => word.replaceAll(/\$[\w\-]+/gv, (name) => values.get(name) ?? t.fail(name)));
		const {stdout} = await spawnProgram(command, substituted, {env: {...env, PATH: `${bin}:${process.env.PATH}`}}).exit;
		return stdout;
	}

	for (const plugin of Object.values(plugins)) {
		const answer = await press(plugin, `/missing:${cluster.kubeconfig}`);
		t.true(answer.includes(metadata.name) && answer.includes(spec.nodeName), answer);
	}

	for (const [given, inherited] of [
		[cluster.kubeconfig, '/missing'],
		['', cluster.kubeconfig],
	]) {
		const answer = await press(plugins['kubedrill-why-node'], given, {KUBECONFIG: inherited});
		t.true(answer.includes(`--kubeconfig ${cluster.kubeconfig}`), answer);
	}
});
