// The kinds that bear on placement: the state holds these and no others.
export {default as CSINode} from './csi-node.ts';
export {default as DaemonSet} from './daemon-set.ts';
export {default as Deployment} from './deployment.ts';
export {default as Job} from './job.ts';
export {default as LimitRange} from './limit-range.ts';
export {default as Namespace} from './namespace.ts';
export {default as Node} from './node.ts';
export {default as PersistentVolumeClaim} from './persistent-volume-claim.ts';
export {default as PersistentVolume} from './persistent-volume.ts';
export {default as PodDisruptionBudget} from './pod-disruption-budget.ts';
export {default as Pod} from './pod.ts';
export {default as PriorityClass} from './priority-class.ts';
export {default as ReplicaSet} from './replica-set.ts';
export {default as ReplicationController} from './replication-controller.ts';
export {default as ResourceQuota} from './resource-quota.ts';
export {default as Service} from './service.ts';
export {default as StatefulSet} from './stateful-set.ts';
