import {setTimeout as sleep} from 'node:timers/promises';
import {kinds, type Kind} from '../api/kinds.ts';
import {Client} from './client.ts';
import {chooseContext, type ContextChoice} from './kubeconfig.ts';
import {pathOf} from './paths.ts';
import {defaultTiming} from './timing.ts';

type Metadata = {readonly name: string; readonly labels?: Readonly<Record<string, string>>};

const accept = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json';

/** For completion: one request, answered from the server's cache. Nothing, if it takes longer than `patience`. */
export async function listMetadata(kind: Kind, choice: ContextChoice, patience: number): Promise<Metadata[]> {
	const context = await chooseContext({...choice, isHurried: true});
	const client = context && new Client(context, true, defaultTiming);
	try {
		const request = {path: pathOf(kinds[kind]), accept, query: {resourceVersion: 0}};
		const list = await Promise.race([client?.json<{items: Array<{metadata: Metadata}>}>(request), sleep(patience)]);
		return list?.items.map(({metadata}) => metadata) ?? [];
	} finally {
		client?.close();
	}
}
