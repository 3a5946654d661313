import type {ApiObject} from '../api/objects.ts';
import {AccessError, ApiError, hasStatus, messageOf} from '../base/errors.ts';
import {message, type Message} from '../base/message.ts';
import {isNameOnly, isReferenced, type Kind} from '../api/kinds.ts';
import {readAs} from '../api/read/index.ts';
import type {WriteOptions} from '../cluster/cluster.ts';
import type {Request} from './client.ts';
import {absentOn, mayHaveArrived} from './failures.ts';
import type {LiveCluster} from './live-cluster.ts';
import {ask, Patience} from './patience.ts';

export type Stored = ApiObject | undefined;

type Write = {
	/** Such as "patch Node worker-1". */
	readonly title: Message;
	readonly request: Request;
	readonly kind: Kind | undefined;
	readonly namespace: string | undefined;
	/** Where to read the object back, if its name is known. */
	readonly path: string | undefined;
	/** The resource version that the write is conditional on. */
	readonly basis?: string;
	/** Whether the server would turn down a second copy, if the first had arrived. */
	readonly isRepeatable: boolean;
	/** Whether the object as the server has it, or its absence, shows this write. */
	readonly hasLanded: (stored: Stored) => boolean;
	/** For a removal, whose reply has no resource version: whether the state shows it. */
	readonly isShown?: () => boolean;
};

async function hold({title}: Write, patience: Patience): Promise<void> {
	await patience.untilCurrent();
	const {link} = patience.cluster;
	if (link.status === 'stale') {
		throw new AccessError(message('write-unsent', title, link.reason));
	}
}

/** After a lost reply: looks whether the write landed, and otherwise repeats it if that is safe. */
async function recover(cluster: LiveCluster, write: Write, loss: unknown): Promise<Stored> {
	const {title, path, basis} = write;
	const patience = new Patience(cluster);
	const unknownOutcome = new AccessError(message('write-outcome-unknown', title, messageOf(loss)));
	let refusal: Error | undefined;
	const look = async (after: unknown) => {
		await (refusal ? undefined : patience.endure(after));
		await hold(write, patience);
		return path ? ask<ApiObject>(cluster, {path}).catch(absentOn(404)) : undefined;
	};

	for (let failure = loss; ;) {
		const stored = await look(failure).catch(() => {
			throw unknownOutcome;
		});
		if (write.hasLanded(stored)) {
			return stored;
		}

		// A write on a version that has been succeeded can no longer land.
		const isOvertaken = basis && stored && stored.metadata.resourceVersion !== basis;
		refusal ??= isOvertaken ? new ApiError(409, message('write-overtaken', title)) : undefined;
		if (refusal ?? !write.isRepeatable) {
			throw refusal ?? unknownOutcome;
		}

		try {
			return await cluster.client.json<ApiObject>(write.request);
		} catch (error) {
			failure = error;
			// It may have been the first copy, arriving late, that the repeat ran into: look once more.
			refusal = error instanceof ApiError && !patience.mayPass(error) ? error : undefined;
		}
	}
}

/** A request under way is never abandoned for the signal: it could land after the cleanup has looked. */
async function send(cluster: LiveCluster, write: Write, {isDryRun, signal}: WriteOptions): Promise<Stored> {
	const patience = new Patience(cluster, signal);
	for (;;) {
		await hold(write, patience);
		try {
			return await cluster.client.json<ApiObject>(write.request);
		} catch (error) {
			// A 500 may be a hiccup of etcd, even after the write, or a webhook's lasting answer: it gets one more try.
			const isHiccup = hasStatus(error, 500) && (isDryRun ? patience.failures === 0 : write.isRepeatable);
			if ((isHiccup || mayHaveArrived(error)) && !isDryRun) {
				return recover(cluster, write, error);
			}

			if (!isHiccup && !patience.mayPass(error)) {
				throw error;
			}

			await patience.endure(error);
		}
	}
}

/** Sends a write only while the state can be trusted, at most once in effect, and waits for the state to show it. */
export async function deliver(cluster: LiveCluster, write: Write, options: WriteOptions): Promise<void> {
	cluster.client.assertWritable();
	const stored = await send(cluster, write, options);
	const {kind, namespace} = write;
	if (options.isDryRun || !kind) {
		return;
	}

	const feed = isNameOnly(kind) ? undefined : cluster.feeds[kind];
	if (!feed?.covers(namespace)) {
		// A run applies these beside its pods, and must find them again.
		if (isReferenced(kind) && stored && !write.isShown) {
			cluster.show(readAs(kind, stored));
		}

		return;
	}

	// Taking the write from the watch, not from its reply, keeps changes in the server's order.
	const {isShown = () => feed.hasReached(stored?.metadata.resourceVersion ?? '')} = write;
	const {timing} = cluster.client;
	const writtenAt = Date.now();
	if (!(await cluster.until(isShown, {deadline: writtenAt + timing.lag}))) {
		feed.distrust(writtenAt);
		await cluster.until(isShown, {deadline: writtenAt + timing.hold});
	}
}
