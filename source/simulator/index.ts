import {knownKind, type Reference} from '../api/kinds.ts';
import type {ApiObject} from '../api/objects.ts';
import type {Resources} from '../api/quantity.ts';
import {toApiObject} from '../api/read/index.ts';
import type {Pod} from '../api/records.ts';
import {RefusalError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import type {Cluster, ClusterEvent, Identity, Link, RemovalOptions, Right, WriteOptions} from '../cluster/cluster.ts';
import {ObservedCluster, type Alarm} from '../cluster/observers.ts';
import type {Doubt} from '../placement/unknowns.ts';
import type {ClusterState} from '../state/state.ts';
import type {Address} from '../state/webhooks.ts';
import {admitOtherKind} from './api/other-kinds.ts';
import {deleteObject, evictPod} from './api/removal.ts';
import {existing} from './api/statuses.ts';
import {createObject, patchObject, replaceObject} from './api/writes.ts';
import {Clock, type Pace, type SettleResult} from './clock.ts';
import {backendOf, type Backend} from './controllers/backends.ts';
import {switchMachine} from './controllers/control-plane.ts';
import {usageOf} from './controllers/memory.ts';
import {eventsOf} from './events.ts';
import {defaultSettings} from './settings.ts';
import {suppose} from './suppose.ts';
import {hindrances, World, type Settings, type Hindrance} from './world.ts';

export type SimulationOptions = {
	readonly identity: Identity;
	readonly now: number;
	readonly pace: Pace;
	readonly seed?: number;
	/** In place of the defaults. Copies and forks inherit them. */
	readonly settings?: Partial<Settings>;
};

export function worldFor(state: ClusterState, {identity, now, seed = 0, settings}: SimulationOptions): World {
	const {version, basis} = identity;
	return new World(state, now, {
		settings: {...defaultSettings, ...settings},
		seed,
		version,
		isPartial: basis !== undefined,
	});
}

/** A deterministic model of the API server, the scheduler, the controllers and the kubelets. */
export class SimulatedCluster extends ObservedCluster implements Cluster {
	/** A twin of any cluster as it is now. Nothing done to it reaches the original. */
	static copyOf(cluster: Cluster, options: Omit<SimulationOptions, 'identity' | 'now'>): SimulatedCluster {
		const {pace, seed, settings} = options;
		const identity: Identity = {...cluster.identity, mode: 'simulated', isReadonly: false};
		const source = cluster instanceof SimulatedCluster ? cluster.#world.fork(seed, settings) : cluster.state.fork();
		return new SimulatedCluster(source, {identity, now: cluster.now(), pace, seed, settings});
	}

	readonly identity: Identity;
	readonly state: ClusterState;
	readonly link: Link = {status: 'current'};
	readonly #world: World;
	readonly #clock: Clock;
	#hasNews = false;

	/** Takes over a state, or a world with all that is under way in it. Nothing moves until something waits or writes. */
	constructor(source: ClusterState | World, options: SimulationOptions) {
		super();
		const {identity, now, pace} = options;
		this.#world = source instanceof World ? source : worldFor(source, options);
		this.#world.now = now;
		this.#world.listen((change) => {
			this.#hasNews = true;
			this.announceChange(change);
		});
		this.identity = identity;
		this.state = this.#world.state;
		this.#clock = new Clock(this.#world, pace, () => {
			this.#announceNews();
		});
	}

	/** What this cluster met and does not model. A fork starts with nothing. */
	get doubts(): Doubt[] {
		return [...this.#world.doubts.values()];
	}

	hindranceOf(workload: string): Hindrance | undefined {
		return this.#world.stoppage ?? hindrances.in(this.#world).get(workload);
	}

	backendOf(address: Address | undefined): Backend {
		return backendOf(this.#world, address);
	}

	/** The fewest nodes that any pod could choose from: 0 if one found no place, `Infinity` if none was scheduled. */
	get fewestChoices(): number {
		return this.#world.placements.fewestChoices;
	}

	/** The keys of the pods that were given a place, or promised one. */
	get placedPods(): readonly string[] {
		return this.#world.placements.given;
	}

	/** Whether another seed could end differently: some pod took a place that another could have lacked. */
	get isContested(): boolean {
		const {count, given, fewestChoices, isEntangled} = this.#world.placements;
		return given.length > 0 && (fewestChoices < count || (isEntangled && count > 1));
	}

	/** Simulated seconds to the second, at the `real` pace. */
	get speed(): number {
		return this.#clock.speed;
	}

	set speed(speed: number) {
		this.#clock.adjust({speed});
	}

	/** Holds the clock. Writes, and whatever follows from them at once, still happen. */
	get isPaused(): boolean {
		return this.#clock.isPaused;
	}

	set isPaused(isPaused: boolean) {
		this.#clock.adjust({isPaused});
	}

	/** Jumps to the next event or deadline. */
	skipWait(): void {
		this.#clock.skip();
	}

	/** Runs until nothing but periodic events remains, or until the cluster is found to be going round in circles. */
	async settle({signal}: {signal?: AbortSignal} = {}): Promise<SettleResult> {
		return this.#clock.settle(signal);
	}

	/** A cheap copy with all that is under way. Another seed breaks ties and orders equal pods in another way. */
	fork({seed, isUnwatched = false}: {seed?: number; isUnwatched?: boolean} = {}): SimulatedCluster {
		const fork = SimulatedCluster.copyOf(this, {pace: this.#clock.pace, seed});
		fork.#world.isUnwatched = isUnwatched;
		return fork;
	}

	now(): number {
		return this.#clock.now();
	}

	async loaded(): Promise<void> {
		// The state is whole from the start.
	}

	override onUpdate(listener: () => void): () => void {
		this.#clock.wake();
		return super.onUpdate(listener);
	}

	async fetch(reference: Reference): Promise<ApiObject> {
		return toApiObject(existing(this.#world, reference));
	}

	async events(reference: Reference): Promise<ClusterEvent[]> {
		return [...eventsOf(this.#world, reference)];
	}

	async usage(reference: Reference): Promise<Resources | undefined> {
		return usageOf(this.state, reference);
	}

	async missingRights(): Promise<Right[]> {
		return [];
	}

	async create(object: ApiObject, options: WriteOptions = {}): Promise<void> {
		this.#request(options, createObject, object, options);
		if (!knownKind(object)) {
			this.#request(options, admitOtherKind, object);
		}
	}

	async replace(object: ApiObject, options: WriteOptions = {}): Promise<void> {
		this.#request(options, replaceObject, object, options);
	}

	async patch(reference: Reference, patch: Readonly<Record<string, unknown>>, options: WriteOptions = {}) {
		this.#request(options, patchObject, reference, patch, options);
	}

	async delete(reference: Reference & {readonly uid?: string}, options: RemovalOptions = {}): Promise<void> {
		this.#request(options, deleteObject, reference, options);
	}

	async evict(pod: Pod, options: RemovalOptions = {}): Promise<void> {
		this.#request(options, evictPod, pod, options);
	}

	async setPower(name: string, isOn: boolean): Promise<void> {
		this.#request({}, switchMachine, name, isOn);
	}

	/** Brings about what a roll would wait for of these pods, once these nodes are cordoned. */
	suppose(pods: readonly string[], nodes: readonly string[] = []): void {
		this.#request({}, (world) => {
			for (const name of nodes) {
				patchObject(world, {kind: 'Node', name}, {spec: {unschedulable: true}}, {});
			}

			suppose(world, pods);
		});
	}

	close(): void {
		this.#clock.close();
	}

	protected setAlarm(...parameters: Parameters<Alarm>): ReturnType<Alarm> {
		return this.#clock.wait(...parameters);
	}

	#request<Rest extends unknown[]>(
		{signal}: WriteOptions,
		serve: (world: World, ...rest: Rest) => void,
		...rest: Rest
	): void {
		signal?.throwIfAborted();
		if (this.identity.isReadonly) {
			throw new RefusalError(message('simulation-read-only'));
		}

		const world = this.#world;
		world.now = this.now();
		world.resume();
		world.relyOn(['Node', 'Pod']);
		try {
			serve(world, ...rest);
			world.forgetLoops();
		} finally {
			world.react();
			this.#announceNews();
			this.#clock.wake();
		}
	}

	#announceNews(): void {
		if (this.#hasNews) {
			this.#hasNews = false;
			this.announceUpdate();
		}
	}
}
