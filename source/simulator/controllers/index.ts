import {eventExpiry} from '../events.ts';
import type {Controller} from '../controller.ts';
import {budgetController} from './budget.ts';
import {daemonSetController} from './daemon-set.ts';
import {deploymentController} from './deployment.ts';
import {garbageCollector} from './garbage-collector.ts';
import {healthKeeper} from './health.ts';
import {jobController} from './job.ts';
import {kubelet} from './kubelet.ts';
import {namespaceController} from './namespace.ts';
import {nodeLifecycleController} from './node-lifecycle.ts';
import {podCollector} from './pod-collector.ts';
import {predecessorKeeper} from './predecessors.ts';
import {quotaController} from './quota.ts';
import {refusalKeeper} from './refusals.ts';
import {replicaSetController} from './replica-set.ts';
import {scheduler} from './scheduler.ts';
import {statefulSetController} from './stateful-set.ts';
import {taintEvictionController} from './taint-eviction.ts';
import {unknownOwnerController} from './unknown-owner.ts';

/** The first four keep ledgers that the others read, a departing pod's health among them. */
export const controllers: readonly Controller[] = [
	nodeLifecycleController,
	predecessorKeeper,
	healthKeeper,
	refusalKeeper,
	budgetController,
	replicaSetController,
	deploymentController,
	statefulSetController,
	daemonSetController,
	jobController,
	unknownOwnerController,
	quotaController,
	taintEvictionController,
	podCollector,
	garbageCollector,
	namespaceController,
	kubelet,
	scheduler,
	eventExpiry,
];
