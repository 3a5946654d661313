import type {Cluster, WriteOptions} from '../cluster/cluster.ts';
import type {ApiObject} from '../api/objects.ts';
import {hasStatus} from '../base/errors.ts';

const serviceAccountPatience = 30_000;

/** A new namespace admits no pod until its default service account exists, and the state does not hold those. */
export async function createOnceAdmitted(cluster: Cluster, object: ApiObject, options: WriteOptions): Promise<void> {
	const deadline = cluster.now() + serviceAccountPatience;
	for (;;) {
		try {
			await cluster.create(object, options);
			return;
		} catch (error) {
			if (!hasStatus(error, 403) || !error.message.includes('serviceaccount "default"') || cluster.now() > deadline) {
				throw error;
			}

			await cluster.until(() => false, {deadline: cluster.now() + 50, signal: options.signal});
		}
	}
}
