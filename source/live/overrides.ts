import path from 'node:path';
import {omitBy} from 'es-toolkit/object';
import {InputError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import type {Overrides} from '../cluster/cluster.ts';
import type {Entries} from './kubeconfig.ts';

function clusterWith(cluster: Entries['cluster'], overrides: Overrides): Entries['cluster'] {
	const {server, certificateAuthority: file, insecureSkipTlsVerify: isUnverified = false} = overrides;
	const caFile = file && path.resolve(file);
	// A credential plugin is told of the cluster by its fields.
	const moved = server && {
		server,
		tlsServerName: undefined,
		fields: {...cluster.fields, server, 'tls-server-name': undefined},
	};
	// eslint-disable-next-line @typescript-eslint/naming-convention
	const trust = (caFile ?? isUnverified) && {caFile, caData: undefined, skipTLSVerify: isUnverified};
	return {...cluster, ...moved, ...trust};
}

function userWith(user: Entries['user'], {token, as, asGroup = [], asUid}: Overrides): Entries['user'] {
	const given = omitBy({as, 'as-uid': asUid, 'as-groups': asGroup}, (value) => !value?.length);
	const fields = {...user?.fields, ...(as && {'as-groups': undefined}), ...given, ...(token && {tokenFile: undefined})};
	if (!fields.as && Object.keys(given).length > 0) {
		throw new InputError(message('impersonating-nobody'));
	}

	return {name: '', file: '', ...user, ...(token && {token}), fields};
}

/** As in kubectl, each flag replaces its own field, so the context's credentials go to an overriding server. */
export const overridden = ({cluster, user, ...rest}: Entries, overrides: Overrides): Entries => ({
	...rest,
	cluster: clusterWith(cluster, overrides),
	user: userWith(user, overrides),
});
