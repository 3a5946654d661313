import {message} from '../base/message.ts';
import {connectionFlags, type Cluster, type Identity} from '../cluster/cluster.ts';
import {Client} from './client.ts';
import {chooseContext, type ContextChoice} from './kubeconfig.ts';
import {LiveCluster} from './live-cluster.ts';
import {queriesTo} from './queries.ts';
import {defaultTiming, type Timing} from './timing.ts';
import {writesTo} from './writer.ts';

export type ConnectOptions = ContextChoice & {readonly isReadonly?: boolean; readonly timing?: Partial<Timing>};

function identityOf({context, route: {server, prefix}, isReadonly}: Client, choice: ContextChoice): Identity {
	const {name, isNamed, namespace, user} = context;
	const as = typeof user?.fields.as === 'string' ? user.fields.as : undefined;
	const address = server.origin + prefix;
	return {
		mode: 'live',
		// The context's name would be that of another cluster.
		name: choice.server ? server.host + prefix : name,
		origin: as ? message('server-as', address, as) : address,
		server: address,
		as,
		version: '',
		flags: connectionFlags({...choice, context: isNamed ? name : undefined}),
		namespace,
		isReadonly,
	};
}

/** The cluster that kubectl would use, with its lists under way. Undefined without a kubeconfig, a server or a pod. */
export async function connect({isReadonly = false, timing, ...choice}: ConnectOptions): Promise<Cluster | undefined> {
	const context = await chooseContext(choice);
	if (!context) {
		return undefined;
	}

	const client = new Client(context, isReadonly, {...defaultTiming, ...timing});
	// A plugin may ask for a login, which needs the terminal before the console takes it.
	await client.credentials.get();
	const cluster = new LiveCluster(client, identityOf(client, choice));
	return Object.assign(cluster, queriesTo(cluster), writesTo(cluster));
}
