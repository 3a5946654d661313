import {compact, uniq} from 'es-toolkit';
import {isHealthy} from '../../api/pods.ts';
import type {Pod} from '../../api/records.ts';
import {parseDuration} from '../../base/duration.ts';
import {InputError} from '../../base/errors.ts';
import {message, type Message} from '../../base/message.ts';
import type {Cluster} from '../../cluster/cluster.ts';
import type {Action} from '../../operations/action.ts';
import {budgetStatusOf} from '../../placement/budgets.ts';
import type {Readiness} from '../../state/readiness.ts';
import {desiredOf, resolveCount} from '../../state/workloads.ts';
import type {PlannedStep} from '../outline.ts';
import {check} from '../schema/mistakes.ts';
import {chainOf, type Bindings, type Scope} from '../scope.ts';
import {subjectScopeOf, writtenSubject} from './declared.ts';
import {checkWhole, findSubject} from './fitness.ts';
import {subjectSchema, type Terms} from './schema.ts';

/** The workload that a scenario tests. A pod stops counting when its machine does, not when Kubernetes notices. */
export class Subject {
	readonly readiness: Readiness;
	/** In pods and milliseconds. */
	readonly thresholds: Readonly<Record<'minReady' | 'maxRecovery' | 'maxDowntime', number>>;
	/** The budgets that allowed no disruption even while it was whole. */
	readonly shutBudgets: readonly string[];
	readonly stoppedNodes = new Set<string>();
	isDisturbed = false;
	/** Why one blow takes all its pods, where that is known. */
	frailty: Message | undefined;
	/** When its scenario ended. */
	closedAt: number | undefined;
	readonly #unsubscribe: () => void;

	constructor(
		private readonly cluster: Cluster,
		readonly id: string,
		{minReady = 1, maxRecovery = '10m', maxDowntime = '2s'}: Terms,
	) {
		checkWhole(cluster.state, id);
		const ready = desiredOf(cluster.state, id);
		const samples = [{at: cluster.now(), ready}];
		this.readiness = {workload: id, initial: ready, lowest: ready, current: ready, desired: ready, samples};
		this.thresholds = {
			minReady: resolveCount(minReady, ready),
			maxRecovery: parseDuration(maxRecovery),
			maxDowntime: parseDuration(maxDowntime),
		};
		this.frailty = ready === 1 ? message('frail-single') : undefined;
		this.shutBudgets = uniq(this.pods.flatMap((pod) => cluster.state.budgetsCovering(pod)))
			.filter((budget) => budgetStatusOf(cluster.state, budget, cluster.now()).disruptionsAllowed === 0)
			.map(({key}) => key);
		this.#unsubscribe = cluster.subscribe(({at, before, after}) => {
			const record = after ?? before;
			if (record?.kind === 'Pod' && record.workload === id) {
				this.#count(at);
			}
		});
	}

	get pods(): readonly Pod[] {
		return this.cluster.state.podsOf(this.id);
	}

	get isWhole(): boolean {
		const {current, initial, desired} = this.readiness;
		return current >= Math.min(initial, desired);
	}

	/** What is worth knowing before it is struck. */
	get warnings(): Message[] {
		const {id, frailty, shutBudgets} = this;
		return compact([
			frailty && message('saw-about', id, frailty),
			shutBudgets.length > 0 && message('subject-past-budget', id, shutBudgets),
		]);
	}

	/** Call it just before an action. */
	expose(action: Action): void {
		if (!this.isDisturbed) {
			// A question or a presenter may have held the run up since it was found whole.
			checkWhole(this.cluster.state, this.id);
		}

		this.isDisturbed = true;
		for (const node of action.type === 'outage' || action.type === 'recover' ? action.nodes : []) {
			this.stoppedNodes[action.type === 'outage' ? 'add' : 'delete'](node);
		}

		if (action.type === 'outage') {
			this.#count(this.cluster.now());
		}
	}

	close(): void {
		this.closedAt ??= this.cluster.now();
		this.#unsubscribe();
	}

	#count(at: number): void {
		const {readiness, cluster} = this;
		const ready = this.pods.filter((pod) => isHealthy(pod) && !this.stoppedNodes.has(pod.node ?? '')).length;
		readiness.desired = cluster.state.workload(this.id) ? desiredOf(cluster.state, this.id) : readiness.desired;
		if (ready !== readiness.current) {
			readiness.current = ready;
			readiness.lowest = Math.min(readiness.lowest, ready);
			readiness.samples.push({at, ready});
		}
	}
}

/** A run's subjects: one for each use of a scenario that has one, from its first step to its last. */
export class Subjects extends Map<Scope, Subject> {
	of(scope: Scope): Subject | undefined {
		return this.get(subjectScopeOf(scope) ?? scope);
	}

	/** Moves on to a step. Throws if its subject is not fit for a drill. */
	reach({
		cluster,
		bindings,
		namespace,
		scope,
		written,
	}: PlannedStep & {cluster: Cluster; bindings: Bindings; namespace: string}): void {
		const inForce = chainOf(written ? scope : scope.parent);
		this.close(inForce);
		for (const each of inForce.filter((each) => !this.has(each) && writtenSubject(each) !== undefined)) {
			const {data, flaws} = check(subjectSchema, bindings.fill(each, writtenSubject(each)), []);
			if (!data) {
				const texts = flaws.map(({text}) => text);
				throw new InputError(message('variable-values', texts));
			}

			this.set(each, new Subject(cluster, findSubject(cluster.state, data.workload, namespace), data));
		}
	}

	close(except: readonly Scope[] = []): void {
		for (const [scope, subject] of this) {
			if (!except.includes(scope)) {
				subject.close();
			}
		}
	}
}
