import {nodeSelector} from '../fields/common.ts';
import {each, required} from '../fields/declare.ts';
import {hostPathDetails} from '../fields/pod-details.ts';
import {text} from '../fields/rules.ts';
import {defineKind, podsWithClaims} from './define.ts';

/** The sources from before CSI that attach to a node. */
export const inTreeDisks = [
	'awsElasticBlockStore',
	'azureDisk',
	'cinder',
	'fc',
	'gcePersistentDisk',
	'iscsi',
	'portworxVolume',
	'rbd',
	'vsphereVolume',
] as const;

const secret = each(text, 'name', 'namespace');

export default defineKind({
	kind: 'PersistentVolume',
	apiVersion: 'v1',
	isNamespaced: false,
	fields: {
		spec: {
			accessModes: [text],
			storageClassName: text,
			nodeAffinity: {required: nodeSelector},
			csi: {driver: required(text), ...each(secret, 'nodeStageSecretRef', 'nodePublishSecretRef')},
			hostPath: hostPathDetails,
			local: {path: text},
			...each({}, ...inTreeDisks, 'azureFile'),
		},
	},
	mattersTo: podsWithClaims,
});
