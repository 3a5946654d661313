import {readFile} from 'node:fs/promises';
import process from 'node:process';
import {startControlPlane} from '../support/control-plane/index.js';
import {build} from './build.js';
import {isOperated, workloadOf} from './mirror.js';
import {shop} from './shop.js';
import {newVersion, rebootCommand, startStandIns} from './stand-ins.js';

const autoscaling = {
	'kube-controller-manager': ['--controllers=horizontalpodautoscaling', '--horizontal-pod-autoscaler-sync-period=1s'],
};

/** What no surge can double: an operator's instances, StatefulSets and `Recreate` Deployments. */
function undoubled(objects) {
	const names = objects.flatMap((object) => {
		const {kind, metadata, spec} = object;
		if (kind === 'StatefulSet' || spec?.strategy?.type === 'Recreate') {
			return `${metadata.namespace}/${kind}/${metadata.name}`;
		}

		return kind === 'Pod' && isOperated(object) ? workloadOf(object) : [];
	});
	return [...new Set(names)];
}

async function readDump(file) {
	const {items} = JSON.parse(await readFile(file, 'utf8'));
	return items;
}

/** Starts the cluster of `$KUBEDRILL_TEST_DUMP`, or else the shop. Resolves with it, and the command that rolls it. */
export async function startNight(pace) {
	const file = process.env.KUBEDRILL_TEST_DUMP;
	const objects = file ? await readDump(file) : shop();
	const cluster = await startControlPlane({nodes: 0, startDelay: pace / 4, stopDelay: pace / 4, flags: autoscaling});
	try {
		await build(cluster, objects);
		await startStandIns(cluster, pace);
	} catch (error) {
		await cluster.stop();
		throw error;
	}

	const flags = {
		'--accept': undoubled(objects).join(','),
		'--until': `kubelet=${newVersion}`,
		'--exec': rebootCommand,
		'--wait-limit': `${(pace * 4) / 1000}s`,
		'--timeout': '1m',
	};
	const command = [
		'plan',
		'--run',
		'--surge',
		'--delete-emptydir-data',
		'--wait-reboot',
		...Object.entries(flags).flat(),
	];
	return {cluster, command};
}
