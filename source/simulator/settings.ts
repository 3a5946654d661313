import {knownOwners} from '../api/owners.ts';
import {budgetController} from './controllers/budget.ts';
import {garbageCollector, namespaceController, podCollector} from './controllers/collectors.ts';
import {daemonSetController} from './controllers/daemon-set.ts';
import {deploymentController} from './controllers/deployment.ts';
import {healthKeeper} from './controllers/health.ts';
import {jobController} from './controllers/job.ts';
import {kubelet} from './controllers/kubelet.ts';
import {nodeLifecycleController} from './controllers/node-lifecycle.ts';
import {predecessorKeeper} from './controllers/predecessors.ts';
import {quotaController} from './controllers/quota.ts';
import {refusalKeeper} from './controllers/refusals.ts';
import {replicaSetController} from './controllers/replica-set.ts';
import {scheduler} from './controllers/scheduler.ts';
import {statefulSetController} from './controllers/stateful-set.ts';
import {taintEvictionController} from './controllers/taint-eviction.ts';
import {unknownOwnerController} from './controllers/unknown-owner.ts';
import {eventExpiry} from './events.ts';
import {defaultTimings} from './timings.ts';
import type {Controller, Settings} from './world.ts';
import {needsKeeper} from './controllers/needs.ts';
import {webhookCaller} from './controllers/webhooks.ts';
import {policyChecker} from './controllers/policies.ts';
import {attachmentController} from './controllers/attachments.ts';
import {operatorController} from './controllers/operators.ts';
import {podAutoscaler} from './controllers/pod-autoscaler.ts';

/** The first four remember what the others read, a departing pod's health among them. */
const controllers: readonly Controller[] = [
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
	needsKeeper,
	webhookCaller,
	policyChecker,
	attachmentController,
	operatorController,
	podAutoscaler,
	quotaController,
	taintEvictionController,
	podCollector,
	garbageCollector,
	namespaceController,
	kubelet,
	scheduler,
	eventExpiry,
];

export const defaultSettings: Settings = {
	// A user's operators are added after this module has loaded.
	get owners() {
		return knownOwners();
	},
	timings: defaultTimings,
	controllers,
};
