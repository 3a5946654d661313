/** Keeps a collection in a map by UID, until the cluster stops. `onChange` gets each object as it was, and as it is. */
export async function mirror(cluster, path, onChange = () => undefined) {
	const {items, metadata} = await cluster.request('GET', path);
	const objects = new Map(items.map((object) => [object.metadata.uid, object]));
	async function follow() {
		for await (const {type, object} of cluster.watch(path, metadata.resourceVersion)) {
			const {uid} = object.metadata;
			const before = objects.get(uid);
			if (type === 'DELETED') {
				objects.delete(uid);
				onChange(before, undefined);
			} else if (type !== 'BOOKMARK') {
				objects.set(uid, object);
				onChange(before, object);
			}
		}
	}

	follow().catch((error) => {
		if (error.code !== 'ECONNRESET') {
			throw error;
		}
	});
	return objects;
}

export const ownerOf = ({metadata}) => metadata.ownerReferences?.[0];
export const keyOf = ({metadata}) => `${metadata.namespace}/${metadata.name}`;
export const isOperated = (pod) => !['v1', 'apps/v1', 'batch/v1', undefined].includes(ownerOf(pod)?.apiVersion);

/** As kubedrill's JSON names it. */
export function workloadOf(pod) {
	const {kind, name} = ownerOf(pod) ?? {kind: 'Pod', name: pod.metadata.name};
	const owner = kind === 'ReplicaSet' ? `Deployment/${name.replace(/-[^\-]+$/v, '')}` : `${kind}/${name}`;
	return `${pod.metadata.namespace}/${owner}`;
}
