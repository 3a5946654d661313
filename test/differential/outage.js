// Machines that stop and start again.
const strategicMerge = 'application/strategic-merge-patch+json';

const setReady = (cluster, path, status, reason) =>
	cluster.request(
		'PATCH',
		`/api/v1/${path}/status`,
		{status: {conditions: [{type: 'Ready', status, reason, lastTransitionTime: new Date().toISOString()}]}},
		strategicMerge,
	);

/**
Writes at once what the node controller would after 50 s of silence: a grace period short enough to wait for would also
kill healthy nodes on a busy machine. The taints, and all that follows from them, are the real controllers' work.
*/
export async function cutPower(cluster, nodes) {
	await Promise.all(nodes.map((name) => cluster.kill(name)));
	const pods = await cluster.list('Pod');
	const running = pods.filter(({spec, status}) => nodes.includes(spec.nodeName) && status.phase === 'Running');
	await Promise.all(
		running.map(({metadata}) => setReady(cluster, `namespaces/default/pods/${metadata.name}`, 'False')),
	);
	await Promise.all(nodes.map((name) => setReady(cluster, `nodes/${name}`, 'Unknown', 'NodeStatusUnknown')));
}
