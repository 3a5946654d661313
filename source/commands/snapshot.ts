import process from 'node:process';
import {pipeline} from 'node:stream/promises';
import {checkTarget, inChunks, saveSnapshot, snapshotLines} from '../files/snapshot.ts';
import {kindNames} from '../api/kinds.ts';
import type {Sayable} from '../base/message.ts';
import {words} from '../words/commands/snapshot.ts';
import {say} from '../words/say.ts';
import {defineCommand} from './command.ts';
import {outputFlags, sourceFlags} from './flags.ts';
import {printResult} from './output.ts';
import {findReferences, openCluster} from './source.ts';

const inEnglish = (text: Sayable) => say(text, 'en');

export default defineCommand({
	usage: ['snapshot FILE'],
	description: words.description,
	flags: {...sourceFlags, ...outputFlags},
	examples: ['snapshot prod.json --context prod', 'snapshot small.json --from dump.yaml'],
	arguments: [1, 1],
	async run({input: [file = ''], flags, signal}) {
		if (file !== '-') {
			await checkTarget(file);
		}

		const cluster = await openCluster(flags, {signal});
		await findReferences(cluster, signal);
		if (file === '-') {
			const lines = snapshotLines(cluster, inEnglish);
			await pipeline(inChunks(lines), process.stdout, {end: false, signal});
			return 0;
		}

		const {state, identity} = cluster;
		await saveSnapshot(cluster, file, inEnglish);
		const json = {
			file,
			objects: Object.fromEntries(kindNames.map((kind) => [kind, state.count(kind)])),
			unread: [...state.gaps].map(([kind, reason]) => ({kind, reason})),
		};
		const counts = [state.count('Node'), state.count('Pod'), state.count('PodDisruptionBudget')] as const;
		printResult(flags.output, json, () => [words.saved(counts, say(identity.name), file)]);
		return 0;
	},
});
