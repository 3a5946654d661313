import type {Cluster} from '../cluster/cluster.ts';
import {statusBlocks, statusOf, type Scope} from '../report/status.ts';
import {words} from '../words/commands/console.ts';
import {defineCommand} from './command.ts';
import {namespaceFlags, outputFlags, sourceFlags} from './flags.ts';
import {printResult} from './output.ts';
import {openCluster} from './source.ts';

/** Also what the console prints when it has no terminal. */
export function printStatus(cluster: Cluster, flags: Scope & {readonly output?: string}): void {
	const status = statusOf(cluster, flags);
	printResult(flags.output, status, () => statusBlocks(status, cluster));
}

export const statusFlags = {
	groupBy: {value: 'LABEL', description: words.groupBy},
	...namespaceFlags,
	...sourceFlags,
	...outputFlags,
} as const;

export default defineCommand({
	usage: ['status'],
	description: words.status,
	flags: statusFlags,
	examples: ['status', 'status --context prod -n shop', 'status --demo -o json'],
	async run({flags, signal}) {
		printStatus(await openCluster(flags, {signal, extent: 'brief'}), flags);
		return 0;
	},
});
