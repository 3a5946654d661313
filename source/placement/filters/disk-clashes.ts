import type {PodSpec, Volume} from '../../api/objects.ts';
import {memoize} from '../../base/memo.ts';
import {message} from '../../base/message.ts';
import {resolvable, type Filter} from './filter.ts';

const reason = 'node(s) had no available disk';

type Disk = {readonly type: 'gce' | 'ebs' | 'iscsi' | 'rbd'; readonly name: string; readonly isShareable?: boolean};

function diskOf({gcePersistentDisk, awsElasticBlockStore, iscsi, rbd}: Volume): Disk | undefined {
	return (
		(gcePersistentDisk && {type: 'gce', name: gcePersistentDisk.pdName, isShareable: gcePersistentDisk.readOnly}) ??
		(awsElasticBlockStore && {type: 'ebs', name: awsElasticBlockStore.volumeID}) ??
		(iscsi && {type: 'iscsi', name: iscsi.iqn, isShareable: iscsi.readOnly}) ??
		(rbd && {type: 'rbd', name: `${rbd.pool ?? 'rbd'}/${rbd.image}`, isShareable: rbd.readOnly})
	);
}

const disksOf = memoize(({volumes = []}: PodSpec) => volumes.flatMap((volume) => diskOf(volume) ?? []));

/** Two pods on one node share an inline disk only if both just read it. */
export const diskClashes: Filter = (subject) => {
	const wanted = disksOf(subject.pod.spec);
	const clashes = (disk: Disk) =>
		wanted.some((own) => own.type === disk.type && own.name === disk.name && !(own.isShareable && disk.isShareable));
	if (wanted.length === 0) {
		return undefined;
	}

	return {
		rejections: ({usage}) =>
			usage.pods.flatMap((pod) =>
				disksOf(pod.spec)
					.filter((disk) => clashes(disk))
					.map(({type, name}) => resolvable(reason, () => message('disk-in-use', type, name, pod.key))),
			),
	};
};
