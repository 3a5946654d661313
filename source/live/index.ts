import {connectionFlags, type Cluster} from '../cluster/cluster.ts';
import {Client} from './client.ts';
import {chooseContext, type ContextChoice} from './kubeconfig.ts';
import {LiveCluster} from './live-cluster.ts';
import {queriesTo} from './queries.ts';
import {defaultTiming, type Timing} from './timing.ts';
import {writesTo} from './writer.ts';

export type ConnectOptions = ContextChoice & {readonly isReadonly?: boolean; readonly timing?: Partial<Timing>};

/** The cluster that kubectl would use, with its lists under way. Undefined if there is no kubeconfig at all. */
export async function connect({isReadonly = false, timing, ...choice}: ConnectOptions): Promise<Cluster | undefined> {
	const context = await chooseContext(choice);
	if (!context) {
		return undefined;
	}

	const client = new Client(context, isReadonly, {...defaultTiming, ...timing});
	// A plugin may ask for a login, which needs the terminal before the console takes it.
	await client.credentials.get();
	const {name, namespace} = context;
	const origin = client.route.server.origin + client.route.prefix;
	const flags = connectionFlags({kubeconfig: choice.kubeconfig, context: name});
	const cluster = new LiveCluster(client, {mode: 'live', name, origin, version: '', flags, namespace, isReadonly});
	return Object.assign(cluster, queriesTo(cluster), writesTo(cluster));
}
