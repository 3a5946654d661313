import {setMaxListeners} from 'node:events';
import {splitWorkloadId} from '../api/kinds.ts';
import type {Node} from '../api/records.ts';
import {RefusalError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import {nodesOf} from '../forecast/rehearse.ts';
import type {Forecast, Risk} from '../forecast/types.ts';
import type {Action, Actor, Outcome} from '../operations/action.ts';
import {adoptCordon, assign} from '../operations/journalled-write.ts';
import {perform} from '../operations/perform.ts';
import type {Run} from '../operations/run.ts';
import {hazardTerms, propose, reachesOut, termsOf, type Intent, type Proposal, type Scope} from './proposal.ts';
import {checkSurgeRights} from './rights.ts';

/** How to put one question. Without `ask`, there is nobody to put it to. */
export type Question = {
	readonly show?: () => void;
	/** Resolves with whether the user agrees. Given a `password`, a key is not enough: that name has to be typed. */
	readonly ask?: (password: string | undefined) => Promise<boolean>;
};

export type Policy = Pick<Scope, 'ownNamespace'> & {
	readonly yes?: boolean;
	readonly acceptHazards?: boolean;
	/** Asks on a simulated cluster too, so that a rehearsal goes as the real thing would. */
	readonly isAlwaysAsking?: boolean;
	/** For an action that goes beyond what has been agreed. */
	readonly question?: (proposal: Proposal) => Question;
};

/** The user said no, or could not be asked. */
export class UnconfirmedError extends RefusalError {}

/** The one way to change a cluster: forecast, agree, then act. A run has one, which remembers what was agreed. */
export class Guard {
	readonly #agreed = new Set<string>();

	constructor(
		readonly actor: Actor,
		private readonly policy: Policy = {},
	) {}

	get #scope(): Scope {
		return {ownNamespace: this.policy.ownNamespace, signal: this.actor.signal};
	}

	get #isAsking(): boolean {
		return this.actor.cluster.identity.mode === 'live' || Boolean(this.policy.isAlwaysAsking);
	}

	checkWritable(): void {
		if (this.actor.cluster.identity.isReadonly) {
			throw new UnconfirmedError(message('read-only'));
		}
	}

	/** Gets one yes for all of these: a scenario, or a plan. Resolves with whether someone had to be waited for. */
	async agree(intents: readonly Intent[], {show, ask}: Question = {}): Promise<boolean> {
		const {name, origin} = this.actor.cluster.identity;
		const hazardous = intents.find((intent) => this.#unaccepted(intent).length > 0);
		const isNeeded = this.#isAsking && (hazardous !== undefined || !this.policy.yes);
		show?.();
		this.checkWritable();
		await checkSurgeRights(
			this.actor.cluster,
			intents.map(({action}) => action),
		);
		if (isNeeded && !ask) {
			const texts = intents.flatMap((intent) => this.#unaccepted(intent)).map(({text}) => text);
			const refusal = hazardous ? message('hazards-refused', texts) : message('nobody-to-ask', name, origin);
			throw new UnconfirmedError(refusal);
		}

		if (isNeeded && !(await ask?.(hazardous && this.#passwordFor(hazardous)))) {
			throw new UnconfirmedError(message('not-confirmed'));
		}

		for (const term of intents.flatMap((intent) => termsOf(intent, this.#scope))) {
			this.#agreed.add(term);
		}

		return isNeeded;
	}

	/** Asks until the user has agreed to a forecast that still holds. A caller that has a fresh one passes it. */
	async clear(action: Action, forecast?: Forecast): Promise<Proposal> {
		const proposeNow = async (fresh?: Forecast) => propose(this.actor.cluster, action, this.#scope, fresh);
		let proposal = await proposeNow(forecast);
		while (!this.#covers(termsOf(proposal, this.#scope))) {
			// Pods can land on a node, or fail, while the question is on screen.
			proposal = (await this.agree([proposal], this.policy.question?.(proposal))) ? await proposeNow() : proposal;
		}

		return proposal;
	}

	/** Carries out an action, asking first if it goes beyond what was agreed. `brake` ends this action alone. */
	async act(action: Action, forecast?: Forecast, brake?: AbortSignal): Promise<Outcome> {
		this.checkWritable();
		if (this.#isAsking && reachesOut(action, this.#scope)) {
			await this.clear(action, forecast);
		}

		const {actor} = this;
		const signal = brake && AbortSignal.any([brake, ...(actor.signal ? [actor.signal] : [])]);
		if (signal) {
			// Each pod of a drain listens to it.
			setMaxListeners(0, signal);
		}

		return perform(action, signal ? {...actor, signal} : actor);
	}

	/** Keeps the run's own remark on a node, or removes it. `decide` sees the very version that the write replaces. */
	async note(name: string, key: string, decide: (node: Node) => string | undefined): Promise<void> {
		this.checkWritable();
		const field = {field: 'note', key} as const;
		await assign(this.actor, {kind: 'Node', name}, (node) => [{field, value: decide(node as Node)}]);
	}

	/** Takes back a run's soft taint and its record, as an undo would. It moves no pod, so nothing is asked or interrupts it. */
	async liftSoftTaint(name: string, key: string, run: Run): Promise<void> {
		this.checkWritable();
		const field = {field: 'taint', key, effect: 'PreferNoSchedule'} as const;
		await assign({cluster: this.actor.cluster, run}, {kind: 'Node', name}, () => [{field, value: undefined}]);
	}

	/** Journals as the run's own a cordon that its command has set. Resolves with whether there was one. */
	async adoptCordon(name: string): Promise<boolean> {
		this.checkWritable();
		return adoptCordon(this.actor, name);
	}

	/** Takes it back, as an undo would. */
	async liftCordon(name: string): Promise<void> {
		this.checkWritable();
		await assign(this.actor, {kind: 'Node', name}, () => [{field: {field: 'cordon'}, value: undefined}]);
	}

	#covers(terms: readonly string[]): boolean {
		return terms.every((term) => this.#agreed.has(term));
	}

	#unaccepted({action, hazards}: Intent): Risk[] {
		return hazards.filter((hazard) => !this.policy.acceptHazards && !this.#covers(hazardTerms(action, hazard)));
	}

	/** The name of the node or the workload that is in danger, or else the cluster's. */
	#passwordFor(intent: Intent): string {
		const {state, identity} = this.actor.cluster;
		if (intent.action.type === 'scale') {
			return splitWorkloadId(intent.action.workload).name;
		}

		const hosts = this.#unaccepted(intent).flatMap(({pods}) =>
			pods.flatMap((key) => state.get('Pod', key)?.node ?? []),
		);
		const nodes = nodesOf([intent.action]);
		return hosts.find((host) => nodes.includes(host)) ?? nodes[0] ?? hosts[0] ?? identity.name;
	}
}
