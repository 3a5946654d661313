import {setTimeout as sleep} from 'node:timers/promises';
import type {Node} from '../../api/records.ts';
import {zonesOf} from '../../forecast/zones.ts';
import {startCluster, type SourceFlags} from '../source.ts';

/** What has been typed so far. */
export type Typed = SourceFlags & {readonly scenarios?: string};

// In milliseconds. A key press waits for these.
const livePatience = 2000;
const filePatience = 8000;

async function recordsOf(kind: 'Node' | 'Namespace', typed: Typed) {
	if (!typed.demo && typed.from.length === 0) {
		const {listMetadata} = await import('../../live/names.ts');
		return listMetadata(kind, typed, livePatience);
	}

	// Standard input is the user's terminal.
	const opening = typed.from.includes('-') ? undefined : startCluster(typed);
	const cluster = await Promise.race([opening, sleep(filePatience)]);
	return cluster?.state.all(kind) ?? [];
}

async function namesOf(kind: 'Node' | 'Namespace', typed: Typed) {
	const records = await recordsOf(kind, typed);
	return records.map(({name}) => name);
}

/** By the name of a flag, or else by the placeholder of a flag's value or of an argument. */
export const namesFor = new Map<string, (typed: Typed) => Promise<readonly string[]>>([
	['NODE', async (typed) => namesOf('Node', typed)],
	['namespace', async (typed) => namesOf('Namespace', typed)],
	['lang', async () => ['en', 'fr']],
	[
		'ZONE',
		async (typed) => {
			const nodes = await recordsOf('Node', typed);
			// Only their names and labels are read.
			return [...zonesOf(nodes.map((node) => ({labels: {}, ...node})) as Node[]).keys()];
		},
	],
	[
		'context',
		async (typed) => {
			const {contextNames} = await import('../../live/kubeconfig.ts');
			return contextNames(typed);
		},
	],
	[
		'run NAME',
		async ({scenarios: folder}) => {
			const {listScenarios} = await import('../../scenario/catalog.ts');
			const scenarios = await listScenarios({folder});
			return scenarios.map(({name}) => name);
		},
	],
	[
		'platform',
		async () => {
			const {builtInPlatforms} = await import('../../upgrade/platforms/built-in.ts');
			const platforms = await builtInPlatforms();
			return platforms.map(({name}) => name);
		},
	],
]);
