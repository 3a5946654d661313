import {existsSync} from 'node:fs';
import {KubeConfig} from '@kubernetes/client-node/dist/config.js';
import {InputError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import type {Entries, Environment} from './kubeconfig.ts';

/** The service account of the pod that this runs in. `root` is where its file system starts. */
export function podEntries(env: Environment, root?: string): Entries {
	const config = new KubeConfig();
	config.loadFromCluster(root);
	const user = config.getCurrentUser()!;
	const {tokenFile} = (user.authProvider as {config: {tokenFile: string}}).config;
	if (!existsSync(tokenFile)) {
		throw new InputError(message('pod-without-token', tokenFile));
	}

	return {
		name: 'in-cluster',
		namespace: [env.POD_NAMESPACE, config.getContextObject(config.currentContext)?.namespace?.trim()].find(Boolean),
		cluster: {...config.getCurrentCluster()!, fields: {}, file: tokenFile},
		user: {name: user.name, fields: {tokenFile}, file: tokenFile},
	};
}
