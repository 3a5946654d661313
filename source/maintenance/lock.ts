// One roll at a time. The lock is a note on a node, as an account that may cordon may write nothing else.
import {randomUUID} from 'node:crypto';
import {isDeepStrictEqual} from 'node:util';
import type {Change, Node} from '../api/records.ts';
import {AccessError, RefusalError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import type {Cluster} from '../cluster/cluster.ts';
import {Guard} from '../guard/guard.ts';
import type {Actor} from '../operations/action.ts';
import type {JournalNote} from '../operations/journal.ts';
import {isRunning} from '../operations/run.ts';
import {lockKey, notesOn, progressKey} from './node-progress.ts';

const glance = 500;
const renewal = 5000;
const lifetime = 20_000;

/** What earlier plans had left on the nodes, once they were all known to have stopped. */
export type Traces = {readonly progress: ReturnType<typeof notesOn>; readonly locks: ReturnType<typeof notesOn>};

const tracesIn = ({state}: Cluster): Traces => ({
	progress: notesOn(state.nodes(), progressKey),
	locks: notesOn(state.nodes(), lockKey),
});

const heldBy = ({run}: JournalNote) => new RefusalError(message('plan-running', run.id, run.owner, run.pid));

/**
Resolves with the traces of earlier plans, once none of them can still be running.

A lock has expired when it has been watched for its lifetime and not renewed, so no two clocks need agree.
*/
export async function awaitNoRival(cluster: Cluster, signal?: AbortSignal, onWait?: () => void): Promise<Traces> {
	const traces = tracesIn(cluster);
	const lock = traces.locks.find(({run}) => isRunning(run) !== false);
	if (lock && cluster.identity.mode === 'live') {
		onWait?.();
		const isAlive = () => {
			if (cluster.link.status === 'stale') {
				throw new AccessError(cluster.link.reason);
			}

			return !isDeepStrictEqual(tracesIn(cluster), traces);
		};

		if (await cluster.until(isAlive, {deadline: cluster.now() + lifetime, signal})) {
			throw heldBy(lock);
		}
	}

	return traces;
}

/** Throws if another plan took the lock while `work` went on, even one that has come and gone. */
export async function unlessOvertaken(cluster: Cluster, work: () => Promise<unknown>): Promise<void> {
	const locksOn = (record: Change['after']) => (record?.kind === 'Node' ? notesOn([record], lockKey) : []);
	const seen: JournalNote[] = [];
	const stop = cluster.subscribe(({before, after}) => {
		seen.push(...locksOn(after).filter(({value}) => !locksOn(before).some((old) => old.value === value)));
	});
	await work().finally(stop);
	if (seen.length > 0) {
		throw new RefusalError(message('plan-overtaken'));
	}
}

/** Held from the yes to the end of a roll. */
export class Lock {
	readonly #token = randomUUID();
	readonly #released = new AbortController();
	readonly #lost = new AbortController();
	readonly #guard: Guard;
	#home: Node | undefined;
	#renewedAt = 0;
	#told = '';
	#keeping: Promise<void> | undefined;

	constructor(
		private readonly actor: Omit<Actor, 'signal'>,
		private readonly traces: Traces,
		/** The roll's progress, which is written with the lock. */
		private readonly standing: () => unknown,
	) {
		this.#guard = new Guard(actor);
	}

	/** Aborts if another plan has taken over, or an undo has removed the lock. */
	get lost(): AbortSignal {
		return this.#lost.signal;
	}

	async acquire(): Promise<void> {
		const {cluster} = this.actor;
		await this.#write();
		const gist = ({progress}: Traces) => progress.map(({node, value}) => [node, value]);
		if (!isDeepStrictEqual(gist(tracesIn(cluster)), gist(this.traces))) {
			throw new RefusalError(message('plan-overtaken'));
		}

		for (const {node, run} of tracesIn(cluster).locks.filter((note) => !this.#isOwn(note))) {
			await new Guard({cluster, run}).note(node, lockKey, () => undefined);
		}

		this.#keeping ??= this.#keep();
	}

	/** Before a command: a holder that was suspended or cut off may have been given up for dead. */
	async confirm(): Promise<void> {
		if (this.actor.cluster.now() - this.#renewedAt > lifetime / 2) {
			await this.#write();
		}

		this.lost.throwIfAborted();
	}

	/** Never fails: a lock that is left behind expires. */
	async release(): Promise<void> {
		this.#released.abort();
		await this.#keeping;
		const own = tracesIn(this.actor.cluster).locks.find((note) => this.#isOwn(note));
		const ifOwn = (node: Node) => {
			this.#checkAlone([node]);
			return undefined;
		};

		await (own && this.#guard.note(own.node, lockKey, ifOwn).catch(() => undefined));
	}

	#isOwn({value}: JournalNote): boolean {
		return value.startsWith(this.#token);
	}

	#checkAlone(nodes: readonly Node[]): void {
		const isExpired = (note: JournalNote) => this.traces.locks.some(({value}) => value === note.value);
		const rival = notesOn(nodes, lockKey).find((note) => !this.#isOwn(note) && !isExpired(note));
		if (rival) {
			throw heldBy(rival);
		}
	}

	/** Rivals choose the same node, so one write fails. If they do not, the later one sees the other's note. */
	async #write(): Promise<void> {
		const {cluster} = this.actor;
		const nodes = cluster.state.nodes();
		const kept = nodes.find(({uid}) => uid === this.#home?.uid);
		const home = kept ?? nodes[0];
		const startedAt = cluster.now();
		const standing = JSON.stringify(this.standing());
		await (home &&
			this.#guard.note(home.name, lockKey, (node) => {
				this.#checkAlone([node]);
				if (node.uid === kept?.uid && !notesOn([node], lockKey).some((note) => this.#isOwn(note))) {
					throw new RefusalError(message('plan-lock-removed'));
				}

				return `${this.#token} ${startedAt} ${standing}`;
			}));
		this.#home = home;
		this.#checkAlone(cluster.state.nodes());
		this.#renewedAt = startedAt;
		this.#told = standing;
	}

	async #keep(): Promise<void> {
		const {cluster} = this.actor;
		const {signal} = this.#released;
		const isHomeless = () => cluster.state.get('Node', this.#home?.name ?? '')?.uid !== this.#home?.uid;
		for (let hasFailed = false; !signal.aborted && !this.lost.aborted;) {
			try {
				const pause = hasFailed ? renewal / 5 : glance;
				const wakes = hasFailed ? () => false : isHomeless;
				await cluster.until(wakes, {deadline: cluster.now() + pause, signal});
				const isDue = hasFailed || isHomeless() || cluster.now() - this.#renewedAt >= renewal;
				await (isDue || JSON.stringify(this.standing()) !== this.#told ? this.#write() : undefined);
				hasFailed = false;
			} catch (error) {
				hasFailed = true;
				if (error instanceof RefusalError) {
					this.#lost.abort(error);
				}
			}
		}
	}
}
