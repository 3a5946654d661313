import {compact} from 'es-toolkit';
import {parseDuration} from '../../base/duration.ts';
import {RefusalError} from '../../base/errors.ts';
import {message} from '../../base/message.ts';
import {Probes} from '../../probes/probes.ts';
import type {Probing, Target} from '../../probes/target.ts';
import {titleOf} from '../expect/observe.ts';
import {verdictOn, type Verdict} from '../play/ending.ts';
import {resolveStep, type RunState, type Turn} from '../play/run-state.ts';
import type {Checkpoint} from '../progress.ts';
import {invariant, type Expectation, type ProbeClaim} from '../schema/expectation.ts';
import {check} from '../schema/mistakes.ts';
import {chainOf, type Scope} from '../scope.ts';
import {listOf} from '../variables.ts';
import {targetsOf} from './declared.ts';
import {isLost, observeProbes, type Asked} from './observe.ts';
import {everyProbe, isOnProbes} from './schema.ts';

type Watch = {readonly scope: Scope; readonly written: unknown; checkpoint?: Checkpoint};

const defaultPatience = '2m';
const replacementPatience = 30_000;

/** A run's probes, and the claims about them. Those follow the answers, where other claims follow the cluster. */
export class RunProbes extends Probes {
	readonly #named: ReadonlyMap<Scope, ReadonlyMap<string, Target | undefined>>;
	readonly #watches: Watch[];
	#inForce: readonly Scope[] = [];

	constructor(
		private readonly runState: RunState,
		given?: Probing,
	) {
		const {cluster, outline, bindings, isFollowing} = runState;
		const named = new Map(outline.scopes.map((scope) => [scope, targetsOf(scope, bindings)]));
		// Following has no confirmation, and a file's URL is not asked without one.
		const own = isFollowing ? [] : compact([...named.values()].flatMap((targets) => [...targets.values()]));
		super(cluster, {...given, targets: [...(given?.targets ?? []), ...own]});
		this.#named = named;
		this.#watches = outline.scopes.flatMap((scope) =>
			scope.invariants.filter((written) => isOnProbes(written)).map((written) => ({scope, written})),
		);
	}

	get invariants(): Checkpoint[] {
		return this.#watches.flatMap(({checkpoint}) => checkpoint ?? []);
	}

	/** Starts asking. `onNews` is called at each answer, with why the run must end if it must. */
	async begin(signal: AbortSignal, onNews: (alarm: RefusalError | undefined) => void): Promise<void> {
		await this.start(signal);
		this.onAnswer(() => {
			onNews(this.#look() ?? this.excess);
		});
	}

	/** Plays a step, then judges its checkpoints on probes: last, so that they count what the others waited for. */
	async through(turn: Turn, play: (turn: Turn) => Promise<void>): Promise<void> {
		let checkpoints: readonly Checkpoint[] = [];
		const show: Turn['show'] = (change) => {
			checkpoints = change.checkpoints ?? checkpoints;
			turn.show(change);
		};

		const showAt = (index: number) => (checkpoint: Checkpoint) => {
			show({checkpoints: checkpoints.with(index, checkpoint)});
		};

		this.#inForce = chainOf(turn.scope);
		await play({...turn, show});
		for (const [index, claim] of listOf(resolveStep(turn).expect).entries()) {
			if ('probe' in claim) {
				await this.#judge(claim, turn, showAt(index));
			}
		}

		const breach = this.#look();
		if (breach) {
			throw breach;
		}
	}

	/** After the last step. A gap may be yet to come, so an invariant passes only once all has recovered. */
	async conclude(signal: AbortSignal): Promise<void> {
		await (this.#watches.length > 0 ? this.recover(signal) : this.catchUp(signal));
		signal.throwIfAborted();
		this.#inForce = [];
		for (const watch of this.#watches) {
			if (watch.checkpoint?.result === 'pending') {
				watch.checkpoint = {...watch.checkpoint, result: 'failed'};
				throw new RefusalError(message('invariant-never', watch.checkpoint.title, watch.checkpoint.saw));
			}

			watch.checkpoint &&= {...watch.checkpoint, result: watch.checkpoint.result === 'running' ? 'passed' : 'skipped'};
		}
	}

	/** Waits for the pods that the run disturbed, then for steady answers. */
	async recover(signal?: AbortSignal): Promise<void> {
		const {cluster, chronicle} = this.runState;
		const deadline = cluster.now() + replacementPatience;
		const areBack = () => chronicle.summary(cluster.now()).every((row) => row.secondsToRecover !== undefined);
		await this.until(() => this.signal.aborted || cluster.now() > deadline || areBack(), signal);
		await this.awaitRecovery(signal);
		await this.catchUp(signal);
	}

	/** Once the cleanup is over, which may be what brings a service back. An interruption does not wait for that. */
	async end(verdict: Verdict, signal: AbortSignal | undefined): Promise<Verdict> {
		this.#inForce = [];
		await this.recover(signal).catch(() => undefined);
		this.stop();
		return verdict.result === 'passed' && this.excess ? verdictOn(this.excess, true) : verdict;
	}

	#askedFor({probe}: ProbeClaim, scope: Scope): Asked[] {
		const names = chainOf(scope).map((each) => this.#named.get(each));
		const href = names.find((targets) => targets?.has(probe))?.get(probe)?.href;
		return this.isSimulated ? [] : this.tallies.filter((each) => probe === everyProbe || each.href === href);
	}

	#unchecked(claim: ProbeClaim): Checkpoint {
		const saw = message(this.isSimulated ? 'saw-probe-simulated' : 'saw-probe-none');
		return {title: titleOf(claim, this.runState.language), result: 'skipped', saw};
	}

	/** Brings the invariants up to date, and returns the breach if one has broken. */
	#look(): RefusalError | undefined {
		for (const watch of this.#watches.filter(({scope}) => this.#inForce.includes(scope))) {
			const {scope, written, checkpoint: before} = watch;
			const claim = check(invariant, this.runState.bindings.fill(scope, written), []).data;
			if (claim && 'probe' in claim && before?.result !== 'failed') {
				const asked = this.#askedFor(claim, scope);
				const {holds, saw} = observeProbes(claim, asked);
				const isBroken = before?.result === 'running' || asked.some((each) => isLost(claim, each));
				const blank = this.#unchecked(claim);
				const otherwise = isBroken ? 'failed' : 'pending';
				watch.checkpoint = asked.length > 0 ? {...blank, saw, result: holds ? 'running' : otherwise} : blank;
			}
		}

		const broken = this.invariants.find(({result}) => result === 'failed');
		return broken && new RefusalError(message('invariant-broke', broken.title, broken.saw));
	}

	async #judge(given: Extract<Expectation, ProbeClaim>, turn: Turn, show: (checkpoint: Checkpoint) => void) {
		const {within = defaultPatience, for: stay = '0s'} = given;
		const asked = this.#askedFor(given, turn.scope);
		let checkpoint = this.#unchecked(given);
		if (asked.length === 0) {
			show(checkpoint);
			return;
		}

		// A gap that is still open has no length yet.
		const claim = given.maxDowntime === undefined ? given : {up: true, ...given};
		const deadline = Date.now() + parseDuration(within);
		let trueSince: number | undefined;
		const isOver = () => {
			const {holds, saw} = observeProbes(claim, asked);
			const heardUpTo = Math.min(...asked.map(({tally}) => tally.last?.at ?? 0));
			const hasFailed = trueSince !== undefined || heardUpTo >= deadline || asked.some((each) => isLost(claim, each));
			trueSince ??= holds ? heardUpTo : undefined;
			const isDecided = holds ? heardUpTo - (trueSince ?? 0) >= parseDuration(stay) : hasFailed;
			const verdict = holds ? 'passed' : 'failed';
			checkpoint = {...checkpoint, saw, result: isDecided ? verdict : 'running'};
			show(checkpoint);
			return isDecided;
		};

		await this.catchUp(turn.signal);
		await this.until(isOver, turn.signal);
		if (checkpoint.result !== 'passed') {
			throw new RefusalError(message('probe-checkpoint-failed', checkpoint.title, checkpoint.saw));
		}
	}
}
