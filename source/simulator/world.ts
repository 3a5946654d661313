import {copyRecord} from '../api/copy.ts';
import {isWorkloadKind, kindNames, type Kind} from '../api/kinds.ts';
import type {OwnerRow} from '../api/owners.ts';
import type {AnyRecord, Change, Pod, RecordOf, Workload} from '../api/records.ts';
import {ApiError} from '../base/errors.ts';
import {memoize} from '../base/memo.ts';
import {message, messageKey, type Message} from '../base/message.ts';
import type {Doubt} from '../placement/unknowns.ts';
import {ForkableMap} from '../state/forkable-map.ts';
import {gapIn} from '../state/gaps.ts';
import type {ClusterState} from '../state/state.ts';
import {Agenda} from './agenda.ts';
import {censusOf} from './census.ts';
import {Random} from './random.ts';
import {serialsFrom} from './serials.ts';
import type {Timings} from './timings.ts';

/** A piece of work on one object. It holds no state of its own, so that what is pending can be forked. */
export type Task = (world: World, key: string) => void;

/** A task that is given the record under its key, and does nothing if that has gone. */
export function taskFor<Of extends Kind>(kind: Of, run: (world: World, record: RecordOf<Of>) => void): Task {
	return (world, key) => {
		const record = world.state.get(kind, key);
		if (record) {
			run(world, record);
		}
	};
}

/** Hears of a change. It may plan tasks and write to its memory, but not to the state. */
export type Notice<Of = AnyRecord> = (world: World, before: Of | undefined, after: Of | undefined) => void;

export type Request = {
	readonly operation: 'CREATE' | 'UPDATE' | 'DELETE';
	readonly record: AnyRecord;
	/** What an update replaces. */
	readonly old?: AnyRecord;
	readonly subresource?: 'eviction' | 'binding' | 'status';
};

/** What keeps a workload's pods from being made, started or evicted, told from its root. */
export type Hindrance = {
	readonly cause: 'control-plane' | 'webhook' | 'pod-security' | 'missing-reference' | 'volume-attachment' | 'operator';
	readonly text: Message;
};

/** What it does on hearing of each kind. */
export type Controller = {readonly [Of in Kind as `on${Of}`]?: Notice<RecordOf<Of>>} & {
	readonly onWorkload?: Notice<Workload>;
	readonly onAnyKind?: Notice;
	/** Has a say in a request, and throws an `ApiError` to refuse it. */
	readonly admit?: (world: World, request: Request) => void;
	/** Why a placed pod's containers cannot start yet, as the kubelet words it. `adopt` has it look again. */
	readonly holdsStart?: (world: World, pod: Pod) => string | undefined;
	/** Picks up what was under way in the cluster that was copied. */
	readonly resume?: (world: World, census: ReturnType<typeof censusOf>) => void;
};

/** Who hears of each kind, in the controllers' order. */
const noticesByKind = memoize((controllers: readonly Controller[]): ReadonlyMap<Kind, readonly Notice[]> => {
	const noticesOf = (kind: Kind) =>
		controllers.flatMap((each) => [each[`on${kind}`], isWorkloadKind(kind) && each.onWorkload, each.onAnyKind]);
	return new Map(kindNames.map((kind) => [kind, noticesOf(kind).filter(Boolean) as Notice[]]));
});

/** What a controller remembers beside the records. Each world has its own contents. */
export class ControllerMemory<Value> {
	static #count = 0;
	readonly #place = ControllerMemory.#count++;

	in({memories}: World): ForkableMap<Value> {
		memories[this.#place] ??= new ForkableMap();
		return memories[this.#place] as ForkableMap<Value>;
	}

	clear({memories}: World): void {
		memories[this.#place] = undefined;
	}
}

/** By workload. Whoever notes one takes it back once it no longer holds. */
export const hindrances = new ControllerMemory<Hindrance>();

/** What a simulation takes Kubernetes to be. */
export type Settings = {
	readonly owners: readonly OwnerRow[];
	readonly timings: Timings;
	readonly controllers: readonly Controller[];
};

type WorldOptions = {
	readonly settings: Settings;
	readonly seed: number;
	/** Kubernetes', which decides the wording of some messages. */
	readonly version: string;
	/** The state came from a file, which may leave out whole kinds. */
	readonly isPartial: boolean;
};

/** A simulated cluster's state, its clock and everything that is planned. It moves only when it is told to. */
export class World {
	memories: Array<ForkableMap<unknown> | undefined> = [];
	/** What this world met and does not model, by `messageKey`. */
	readonly doubts = new Map<string, Doubt>();
	/** Pods made for each workload since the last request: a count that keeps growing is a loop. */
	readonly creations = new Map<string, number>();
	isLooping = false;
	/** No one will read its events, so none are kept. */
	isUnwatched = false;
	/** What this world's scheduler saw, for telling whether chance played a part. */
	readonly placements = {count: 0, given: [] as string[], fewestChoices: Infinity, isEntangled: false};
	random: Random;
	#listener: ((change: Change) => void) | undefined;
	#tasks = new Agenda<Task>();
	#scheduling = new Agenda<Task>();
	#timers = new Agenda<Task>();
	#hasResumed = false;
	#stopped: {readonly why: Hindrance; readonly since: number} | undefined;
	#serials: ReturnType<typeof serialsFrom>;

	constructor(
		readonly state: ClusterState,
		public now: number,
		readonly options: WorldOptions,
	) {
		this.random = Random.from(options.seed);
		this.#serials = serialsFrom(now, state.count('Pod'));
	}

	get timings(): Timings {
		return this.options.settings.timings;
	}

	/** Until then it is only being put together from manifests. */
	get hasResumed(): boolean {
		return this.#hasResumed;
	}

	/** Why the control plane is down, if it is. All that is planned then waits. */
	get stoppage(): Hindrance | undefined {
		return this.#stopped?.why;
	}

	/** Whether anything is left to do but periodic events. */
	get isBusy(): boolean {
		return !this.#stopped && this.#tasks.pressing + this.#scheduling.pressing + this.#timers.pressing > 0;
	}

	get nextTimerAt(): number {
		return this.#stopped ? Infinity : (this.#timers.peek()?.rank ?? Infinity);
	}

	/** Not a field: V8 counts a function written straight to one as long-lived, and it would keep each fork alive. */
	listen(listener: (change: Change) => void): void {
		this.#listener = listener;
	}

	/** Stores a record, with any changes, under a new resource version. */
	put<Stored extends AnyRecord>(record: Stored, changes?: Partial<Stored>): Stored {
		const after: Stored & {resourceVersion: string} = Object.assign(copyRecord(record), changes);
		after.resourceVersion = this.#serials.versionPrefix + ++this.#serials.count;
		this.#announce(record.kind, this.state.put(after), after);
		return after;
	}

	remove(record: AnyRecord): void {
		const before = this.state.remove(record.kind, record.key);
		if (before) {
			this.#announce(record.kind, before, undefined);
		}
	}

	newUid(): string {
		return this.#serials.uidPrefix + String(++this.#serials.count).padStart(12, '0');
	}

	doubt(doubt: Doubt): void {
		this.doubts.set(messageKey(doubt.text), doubt);
	}

	/** Notes that something rested on kinds that could not be read. */
	relyOn(kinds: readonly Kind[], namespace?: string): void {
		for (const kind of kinds) {
			const reason = gapIn(this.state, kind, namespace);
			if (reason !== undefined) {
				this.doubt({text: message('simulated-with-gap', kind, reason), gap: kind});
			}
		}
	}

	admit(request: Request): void {
		for (const controller of this.options.settings.controllers) {
			controller.admit?.(this, request);
		}
	}

	/** The same for a controller's own request, whose refusal is no failure of the simulation. */
	refusalOf(request: Request): ApiError | undefined {
		try {
			this.admit(request);
			return undefined;
		} catch (error) {
			if (error instanceof ApiError) {
				return error;
			}

			throw error;
		}
	}

	/** Runs a task before the clock moves on. */
	enqueue(task: Task, key: string): void {
		if (!this.#tasks.has(task, key)) {
			this.#tasks.set(task, key);
		}
	}

	/** The same once the controllers are done, highest priority first. Seed 0 takes equals as they came. */
	enqueueScheduling(task: Task, key: string, priority: number): void {
		if (!this.#scheduling.has(task, key)) {
			this.#scheduling.set(task, key, {rank: -priority, lot: this.options.seed === 0 ? undefined : this.random.next()});
		}
	}

	/** Replaces the task's earlier timer for that key. A periodic one is no reason to keep a simulation running. */
	setTimer(task: Task, key: string, at: number, isPeriodic = false): void {
		// While the control plane is down, a new countdown too starts when it is back.
		const rank = Math.max(at, this.now) - (this.#stopped ? this.now - this.#stopped.since : 0);
		this.#timers.set(task, key, {rank, isPeriodic});
	}

	hasTimer(task: Task, key: string): boolean {
		return this.#timers.has(task, key);
	}

	cancelTimer(task: Task, key: string): void {
		this.#timers.cancel(task, key);
	}

	/** Has the controllers look at the state they were given, the first time only. */
	resume(): void {
		if (!this.#hasResumed) {
			this.#hasResumed = true;
			const census = censusOf(this.state.all('Pod'));
			for (const controller of this.options.settings.controllers) {
				controller.resume?.(this, census);
			}
		}
	}

	stop(why: Hindrance): void {
		this.#stopped = {why, since: this.#stopped?.since ?? this.now};
	}

	/** The time that the control plane was down counts towards none of its countdowns. */
	restart(): void {
		if (this.#stopped) {
			this.#timers = this.#timers.fork(this.now - this.#stopped.since);
			this.#stopped = undefined;
		}
	}

	/** Lets the controllers react, short of scheduling. */
	react(): void {
		for (let entry = this.#stopped ? undefined : this.#tasks.take(); entry; entry = this.#tasks.take()) {
			entry.task(this, entry.key);
		}
	}

	/** Runs one task that is due now. Returns whether there was one. */
	step(): boolean {
		if (this.#stopped) {
			return false;
		}

		const entry = this.nextTimerAt <= this.now ? this.#timers.take() : (this.#tasks.take() ?? this.#scheduling.take());
		entry?.task(this, entry.key);
		return entry !== undefined;
	}

	forgetLoops(): void {
		this.creations.clear();
		this.isLooping = false;
	}

	/** Without a seed, the fork goes on exactly as this world would. */
	fork(seed?: number, changes?: Partial<Settings>): World {
		const settings = changes ? {...this.options.settings, ...changes} : this.options.settings;
		const fork = new World(this.state.fork(), this.now, {...this.options, settings, seed: seed ?? this.options.seed});
		fork.random = seed === undefined ? this.random.fork() : fork.random;
		fork.#tasks = this.#tasks.fork();
		fork.#scheduling = this.#scheduling.fork();
		fork.#timers = this.#timers.fork();
		fork.#hasResumed = this.#hasResumed;
		fork.#stopped = this.#stopped;
		fork.#serials = {...this.#serials};
		fork.memories = this.memories.map((memory) => memory?.fork());
		return fork;
	}

	#announce(kind: Kind, before: AnyRecord | undefined, after: AnyRecord | undefined): void {
		for (const notice of noticesByKind(this.options.settings.controllers).get(kind) ?? []) {
			notice(this, before, after);
		}

		this.#listener?.({at: this.now, before, after});
	}
}
