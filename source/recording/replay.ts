import {clamp} from 'es-toolkit/math';
import {keyOf, type Reference} from '../api/kinds.ts';
import {toApiObject} from '../api/read/index.ts';
import {ApiError, RefusalError} from '../base/errors.ts';
import {groupBy} from '../base/collections.ts';
import {message} from '../base/message.ts';
import type {ClusterState} from '../state/state.ts';
import type {Timeline} from '../state/timeline.ts';
import type {Cluster, Identity, Link, WaitOptions} from '../cluster/cluster.ts';
import {longestTimeout, ObservedCluster} from '../cluster/observers.ts';
import {rewind, timelineOf} from './rewind.ts';
import {replace, type Aside, type Entry, type Recording} from './recording.ts';

const none: readonly Aside[] = [];

async function refuse(): Promise<never> {
	throw new RefusalError(message('replay-read-only'));
}

/** A recording as a read-only cluster. It opens paused at its start, and pauses at its end. */
export class ReplayCluster extends ObservedCluster implements Cluster {
	readonly create = refuse;
	readonly replace = refuse;
	readonly patch = refuse;
	readonly delete = refuse;
	readonly evict = refuse;
	readonly setPower = refuse;
	readonly identity: Identity;
	readonly state: ClusterState;
	readonly start: number;
	readonly end: number;
	/** False if the recorder never got to stop. */
	readonly isComplete: boolean;
	/** From start to end, wherever the replay is. */
	readonly wholeTimeline: Timeline;
	readonly #entries: readonly Entry[];
	readonly #links: ReadonlyArray<Extract<Entry, {type: 'link'}>>;
	readonly #asides: ReadonlyMap<string, readonly Aside[]>;
	readonly #alarms = new Set<{deadline: number; expire: () => void}>();
	/** How many entries have been played. */
	#position = 0;
	#time: number;
	/** When, by its `clock`, it was at `#time`; undefined while paused. */
	#playingSince: number | undefined;
	#speed = 1;
	#timer: NodeJS.Timeout | undefined;
	#rewound: {position: number; timeline: Timeline} | undefined;

	constructor(recording: Recording) {
		super();
		this.identity = {...recording.identity, mode: 'replay', namespace: 'default', isReadonly: true};
		this.state = recording.state.fork();
		// The state before the first change needs a moment of its own.
		this.start = Math.min(recording.start, (recording.entries[0]?.at ?? Infinity) - 1);
		this.end = recording.end;
		this.isComplete = recording.isComplete;
		this.wholeTimeline = timelineOf(recording);
		this.#entries = recording.entries;
		this.#links = recording.entries.filter((entry) => entry.type === 'link');
		const asides = recording.entries.filter((entry) => entry.type === 'aside');
		this.#asides = groupBy(asides, ({topic}) => topic);
		this.#time = this.start;
	}

	/** What it plays by: the machine's steady clock. */
	clock = (): number => performance.now();

	readonly loaded: Cluster['loaded'] = async () => undefined;
	readonly events: Cluster['events'] = async () => [];
	readonly usage: Cluster['usage'] = async () => undefined;
	readonly missingRights: Cluster['missingRights'] = async (rights) => [...rights];

	get link(): Link {
		const last = this.#links.findLast(({at}) => at <= this.#time);
		return last?.reason === undefined ? {status: 'current'} : {status: 'stale', since: last.at, reason: last.reason};
	}

	/** Up to now. Read it again after each update: it is a new object whenever the replay has moved. */
	get timeline(): Timeline {
		if (this.#rewound?.position !== this.#position) {
			this.#rewound = {position: this.#position, timeline: rewind(this.wholeTimeline, this.#time, this.state)};
		}

		return this.#rewound.timeline;
	}

	get speed(): number {
		return this.#speed;
	}

	set speed(speed: number) {
		const now = this.now();
		this.#speed = speed;
		this.#moveTo(now);
	}

	get isPaused(): boolean {
		return this.#playingSince === undefined;
	}

	/** Playing from the end starts over. */
	set isPaused(isPaused: boolean) {
		const now = this.now();
		this.#playingSince = isPaused ? undefined : this.clock();
		this.#moveTo(!isPaused && now >= this.end ? this.start : now);
	}

	now(): number {
		const played = this.#playingSince === undefined ? 0 : (this.clock() - this.#playingSince) * this.#speed;
		return Math.min(this.end, this.#time + played);
	}

	/** All those of a topic, oldest first, wherever the replay is. The list keeps its identity. */
	asides(topic: string): readonly Aside[] {
		return this.#asides.get(topic) ?? none;
	}

	async fetch(reference: Reference) {
		const record = this.state.find(reference);
		if (!record) {
			throw new ApiError(404, message('not-in-replay', reference.kind, keyOf(reference)));
		}

		return toApiObject(record);
	}

	/** Costs as much as the changes between here and there. Only those played forwards are announced. */
	seek(at: number): void {
		this.#moveTo(clamp(at, this.start, this.end));
	}

	/** Leaves out what came after it in the same millisecond. */
	seekAside(aside: Aside): void {
		this.#moveTo(aside.at, this.#entries.indexOf(aside) + 1);
	}

	/** Goes to the last moment before this one at which the cluster looked different. */
	stepBack(): void {
		const latest = this.#entries[this.#position - 1]?.at ?? this.start;
		this.seek(this.#entries.findLast(({at}) => at < latest)?.at ?? this.start);
	}

	/** Goes to the next thing that happens. */
	skipWait(): void {
		this.seek(this.#entries[this.#position]?.at ?? this.end);
	}

	close(): void {
		this.#playingSince = undefined;
		clearTimeout(this.#timer);
	}

	protected setAlarm({deadline = Infinity}: WaitOptions, expire: () => void): () => void {
		const alarm = {deadline, expire};
		this.#alarms.add(alarm);
		this.#schedule();
		return () => {
			this.#alarms.delete(alarm);
		};
	}

	#moveTo(time: number, limit = Infinity): void {
		this.#time = time;
		this.#playingSince = this.isPaused || time >= this.end ? undefined : this.clock();
		for (
			let entry;
			(entry = this.#entries[this.#position - 1]) && (entry.at > time || this.#position > limit);
			this.#position--
		) {
			if (entry.type === 'change') {
				replace(this.state, entry.after, entry.before);
			}
		}

		for (
			let entry;
			(entry = this.#entries[this.#position]) && entry.at <= time && this.#position < limit;
			this.#position++
		) {
			if (entry.type === 'change') {
				replace(this.state, entry.before, entry.after);
				this.announceChange(entry);
			}
		}

		for (const alarm of this.#alarms) {
			if (alarm.deadline <= time) {
				alarm.expire();
			}
		}

		this.#schedule();
		this.announceUpdate();
	}

	#schedule(): void {
		clearTimeout(this.#timer);
		if (!this.isPaused) {
			const deadlines = [...this.#alarms].map(({deadline}) => deadline);
			const next = Math.min(this.#entries[this.#position]?.at ?? this.end, ...deadlines);
			const delay = clamp((next - this.now()) / this.#speed, 0, longestTimeout);
			this.#timer = setTimeout(() => {
				this.#moveTo(this.now());
			}, delay);
		}
	}
}
