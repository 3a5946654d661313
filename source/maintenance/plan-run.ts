import {setMaxListeners} from 'node:events';
import {isFinished} from '../api/pods.ts';
import type {Node} from '../api/records.ts';
import {AccessError, ApiError, hasStatus, messageOf} from '../base/errors.ts';
import {isMessage, message, type Sayable} from '../base/message.ts';
import {StalledError, type Cluster} from '../cluster/cluster.ts';
import {Guard} from '../guard/guard.ts';
import type {Progress} from '../operations/action.ts';
import {Probes} from '../probes/probes.ts';
import {Lock} from './lock.ts';
import {entriesOf, formatEntry, progressKey, type Entry} from './node-progress.ts';
import {Brakes, type Maintenance, type NodeStep, type RollEvent, type RollOptions, type Steering} from './progress.ts';
import type {Standing} from './standing.ts';
import {tallyUpgrade, type Tally} from './upgrade.ts';
import {followed, Waits} from './waits.ts';

export const defaultTimeout = 15 * 60_000;
const retryPause = 1000;

/** So that the lock fits in an annotation, however large a wave is. */
const mostInStanding = 100;

/** `nodes` are those that a wait is about, and `roots` the sentences that follow its complaint to the end. */
type Manner = {readonly timeout?: number; readonly nodes?: readonly string[]; readonly roots?: () => Sayable[]};

const mayPass = (error: unknown) =>
	error instanceof AccessError || (error instanceof ApiError && (error.status === 429 || error.status >= 500));

/** A node's stages tell of its cordon and taint, which leaves the scales of a surge. */
const isAboutNode = (text: Sayable) => isMessage(text) && String(text.facts[0]).startsWith('node/');

/** What every step of a roll shares: who acts, how far each node is, how long to wait, and where to tell of it. */
export class PlanRun {
	readonly guard: Guard;
	/** A simulated cluster has no other user. */
	readonly lock: Lock | undefined;
	readonly signal: AbortSignal;
	readonly brakes: Brakes;
	readonly probes: Probes;
	readonly timeout: number;
	readonly stages = new Map<string, {stage: NodeStep; reason?: Sayable}>();
	/** Ahead of the cluster while a write is retried, so that work is not repeated for want of its record. */
	readonly entries: Map<string, Entry>;
	readonly waits: Waits;
	wave = {number: 0, total: 0};
	/** The node for which the gate is being asked. */
	gated: string | undefined;
	/** Why the last wait between two waves failed. */
	holdup: Sayable | undefined;
	/** Deaf to the signal: what has happened must be recorded all the more when the roll is stopping. */
	readonly #recorder: Guard;
	#keepLog: RollOptions['keepLog'];

	constructor(
		readonly cluster: Cluster,
		readonly maintenance: Maintenance,
		readonly options: RollOptions & Steering,
	) {
		const {plan, run, traces} = maintenance;
		const report = (progress: Progress) => {
			this.#report(progress);
		};

		this.lock = cluster.identity.mode === 'live' ? new Lock({cluster, run}, traces, () => this.#standing()) : undefined;
		this.signal = AbortSignal.any([options.signal, this.lock?.lost].filter((signal) => signal !== undefined));
		// Each node of a wave listens to these.
		this.brakes = options.brakes ?? new Brakes();
		setMaxListeners(0, this.signal, this.brakes.killer.signal);
		this.guard = new Guard({cluster, run, signal: this.signal, report}, options.policy);
		this.probes = new Probes(cluster, options.probing);
		this.timeout = options.timeout ?? defaultTimeout;
		// A node that is planned though it was done has fallen short of `--until`, and begins anew.
		const planned = new Set(plan.waves.flat());
		this.entries = new Map(
			[...entriesOf(cluster.state, run)].filter(([node, {step}]) => step !== 'done' || !planned.has(node)),
		);
		this.waits = new Waits(
			cluster,
			{...plan.drain, timeout: this.timeout < Infinity ? this.timeout : undefined},
			{
				onWaits: options.onWaits,
				onNews: (wait) => {
					this.emit({type: 'wait', wait, at: cluster.now()});
				},
			},
		);
		this.#recorder = new Guard({cluster, run});
		this.#keepLog = options.keepLog;
	}

	/** Undefined once the node that was planned has been deleted or replaced. */
	node(name: string): Node | undefined {
		const node = this.cluster.state.get('Node', name);
		return node?.uid === this.maintenance.plan.uids[name] ? node : undefined;
	}

	nodesAt(stage: NodeStep): string[] {
		return [...this.stages].flatMap(([node, standing]) => (standing.stage === stage ? node : []));
	}

	/** Nothing upgrades a simulated node, so one that is done is taken to have the build. */
	tally(): Tally | undefined {
		const {state, identity} = this.cluster;
		const {upgrade} = this.maintenance.plan;
		return upgrade && tallyUpgrade(state, upgrade, identity.mode === 'live' ? [] : this.nodesAt('done'));
	}

	emit(event: RollEvent): void {
		this.wave = event.type === 'wave' ? event : this.wave;
		this.options.onEvent?.(event);
		this.options.witness?.note(event);
		try {
			this.#keepLog?.(event, this.cluster.now());
		} catch (error) {
			this.#keepLog = undefined;
			this.log(undefined, message('log-abandoned', messageOf(error)));
		}
	}

	log(node: string | undefined, text: Sayable): void {
		this.emit({type: 'log', node, text});
	}

	enter(stage: NodeStep, nodes: readonly string[], reason?: Sayable): void {
		this.waits.endDrain();
		for (const node of nodes) {
			this.stages.set(node, {stage, reason});
			this.emit({type: 'stage', node, stage, reason});
		}

		const tally = stage === 'done' && nodes.length > 0 && this.tally();
		if (tally) {
			this.emit({type: 'upgrade', tally});
		}
	}

	/** Repeats work while the API is away or failing, as it is when a control-plane node reboots, up to the timeout. */
	async patiently<Result>(work: () => Promise<Result>, signal = this.signal): Promise<Result> {
		const {cluster} = this;
		for (let deadline: number | undefined; ;) {
			try {
				return await work();
			} catch (error) {
				if (!mayPass(error) || cluster.now() >= (deadline ?? Infinity)) {
					throw error;
				}

				if (deadline === undefined) {
					deadline = cluster.now() + this.timeout;
					this.log(undefined, message('awaiting-api', messageOf(error)));
				}

				await cluster.until(() => false, {deadline: cluster.now() + retryPause, signal});
				const back = cluster.until(() => cluster.link.status === 'current', {deadline, signal});
				await this.waits.during(
					{nodes: [], timeout: deadline - cluster.now(), why: () => message('cluster-away')},
					back,
				);
			}
		}
	}

	/** As `patiently`, for a node that needs nothing more if it has been deleted. */
	async onNode<Result>(name: string, work: () => Promise<Result>, signal?: AbortSignal): Promise<Result | undefined> {
		try {
			return await this.patiently(async () => (this.cluster.state.get('Node', name) ? work() : undefined), signal);
		} catch (error) {
			if (hasStatus(error, 404)) {
				return undefined;
			}

			throw error;
		}
	}

	/** Without an entry, forgets the node. */
	async record(name: string, entry?: Entry): Promise<void> {
		if (entry) {
			this.entries.set(name, entry);
		}

		const write = async () => this.#recorder.note(name, progressKey, () => entry && formatEntry(entry));
		await this.onNode(name, write, this.brakes.killer.signal);
	}

	/** Like a record, this is written even when the roll is stopping. */
	async onCordon(name: string, what: 'adoptCordon' | 'liftCordon'): Promise<boolean | void> {
		return this.onNode(name, async () => this.#recorder[what](name), this.brakes.killer.signal);
	}

	/** Waits until `complaint` has nothing to say of a current state. At the timeout, resolves with what it says. */
	async waitOut(
		complaint: () => Sayable | undefined,
		brake?: AbortSignal,
		{timeout = this.timeout, nodes = [], roots = () => []}: Manner = {},
	): Promise<Sayable | undefined> {
		const {cluster} = this;
		const signal = brake ? AbortSignal.any([this.signal, brake]) : this.signal;
		const check = () => (cluster.link.status === 'current' ? complaint() : message('cluster-away'));
		const explain = (text: Sayable) =>
			followed(text, cluster.link.status === 'stale' ? [cluster.link.reason] : roots());
		const why = () => {
			const text = check();
			return text && explain(text);
		};

		try {
			const over = cluster.until(() => check() === undefined, {deadline: cluster.now() + timeout, signal});
			await this.waits.during({nodes, timeout, why}, over);
		} catch (error) {
			if (!(error instanceof StalledError)) {
				throw error;
			}
		}

		const left = check();
		return left && explain(timeout < Infinity ? message('after-timeout', timeout, left) : message('for-ever', left));
	}

	#standing(): Standing {
		const {plan, done} = this.maintenance;
		const inHand = [...this.stages].flatMap(([name, {stage}]) =>
			stage === 'waiting' || stage === 'done' ? [] : {name, stage},
		);
		const tally = this.tally();
		return {
			done: Math.max(done.length, this.nodesAt('done').length),
			total: done.length + plan.waves.flat().length,
			wave: this.wave.number || undefined,
			waves: this.wave.total || undefined,
			inHand: [...(this.gated ? [{name: this.gated, stage: 'gate'} as const] : []), ...inHand.slice(0, mostInStanding)],
			upgrade: tally && {upgraded: tally.upgraded, total: tally.total},
		};
	}

	#report(progress: Progress): void {
		this.waits.noteDrain(progress);
		if (progress.type === 'evicted') {
			this.log(
				progress.pod.node,
				message(isFinished(progress.pod) ? 'roll-removed' : 'roll-evicted', progress.pod.key),
			);
		} else if (progress.type === 'blocked') {
			this.log(progress.pod.node, message('roll-pod-waits', progress.pod.key, progress.reason));
		} else if ('text' in progress && !isAboutNode(progress.text)) {
			this.log(undefined, progress.type === 'changed' ? message('roll-surges', progress.text) : progress.text);
		}
	}
}
