import type {PodSpec, Volume} from '../../api/objects.ts';
import {memoize} from '../../base/memo.ts';
import {resolvable, type Filter} from './filter.ts';

type Disk = {readonly name: string; readonly isShareable?: boolean};

function diskOf({gcePersistentDisk, awsElasticBlockStore, iscsi, rbd}: Volume): Disk | undefined {
	return (
		(gcePersistentDisk && {name: `GCE disk ${gcePersistentDisk.pdName}`, isShareable: gcePersistentDisk.readOnly}) ??
		(awsElasticBlockStore && {name: `EBS volume ${awsElasticBlockStore.volumeID}`}) ??
		(iscsi && {name: `iSCSI target ${iscsi.iqn}`, isShareable: iscsi.readOnly}) ??
		(rbd && {name: `RBD image ${rbd.pool ?? 'rbd'}/${rbd.image}`, isShareable: rbd.readOnly})
	);
}

const disksOf = memoize(({volumes = []}: PodSpec) => volumes.flatMap((volume) => diskOf(volume) ?? []));

/** Two pods on one node share an inline disk only if both just read it. */
export const diskClashes: Filter = (subject) => {
	const wanted = disksOf(subject.pod.spec);
	const clashes = (disk: Disk) =>
		wanted.some((own) => own.name === disk.name && !(own.isShareable && disk.isShareable));
	if (wanted.length === 0) {
		return undefined;
	}

	return {
		rejections: ({usage}) =>
			usage.pods.flatMap((pod) =>
				disksOf(pod.spec)
					.filter((disk) => clashes(disk))
					.map(({name}) => resolvable('node(s) had no available disk', () => `${name} is in use by ${pod.key}`)),
			),
	};
};
