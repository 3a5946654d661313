import process from 'node:process';
import {pipeline} from 'node:stream/promises';
import {checkTarget, inChunks, saveSnapshot, snapshotLines} from '../files/snapshot.ts';
import {kindNames} from '../api/kinds.ts';
import {counted} from '../base/text.ts';
import {defineCommand} from './command.ts';
import {outputFlags, sourceFlags} from './flags.ts';
import {printResult} from './output.ts';
import {openCluster} from './source.ts';

export default defineCommand({
	usage: ['snapshot FILE'],
	description:
		'Saves a cluster for --from, with placement data only: no env, command, args or secrets. - is standard output.',
	flags: {...sourceFlags, ...outputFlags},
	examples: ['snapshot prod.json --context prod', 'snapshot small.json --from dump.yaml'],
	arguments: [1, 1],
	async run({input: [file = ''], flags, signal}) {
		if (file === '-') {
			await pipeline(inChunks(snapshotLines(await openCluster(flags, {signal}))), process.stdout, {end: false, signal});
			return 0;
		}

		await checkTarget(file);
		const cluster = await openCluster(flags, {signal});
		const {state, identity} = cluster;
		await saveSnapshot(cluster, file);
		const json = {
			file,
			objects: Object.fromEntries(kindNames.map((kind) => [kind, state.count(kind)])),
			unread: [...state.gaps].map(([kind, reason]) => ({kind, reason})),
		};
		const totals = `${counted(state.count('Node'), 'node')}, ${counted(state.count('Pod'), 'pod')}`;
		const budgets = counted(state.count('PodDisruptionBudget'), 'budget');
		printResult(flags.output, json, () => [`Saved ${totals} and ${budgets} of ${identity.name} in ${file}.`]);
		return 0;
	},
});
