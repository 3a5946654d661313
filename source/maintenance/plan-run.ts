import {appendFileSync, mkdirSync} from 'node:fs';
import path from 'node:path';
import prettyMilliseconds from 'pretty-ms';
import {StalledError, type Cluster} from '../cluster/cluster.ts';
import {fileError} from '../files/text.ts';
import type {Node} from '../api/records.ts';
import {plainLine} from '../base/text.ts';
import type {Actor, Progress} from '../operations/action.ts';
import {entryOf, type Entry} from './node-progress.ts';
import type {Maintenance, RollOptions, NodeStep, Steering} from './progress.ts';

export const defaultTimeout = 15 * 60_000;

/** What every step of a roll shares: who acts, how long to wait, and where to tell of it. */
export class PlanRun {
	readonly actor: Actor;
	readonly timeout: number;
	readonly stages = new Map<string, {stage: NodeStep; reason?: string}>();

	constructor(
		readonly cluster: Cluster,
		readonly maintenance: Maintenance,
		readonly options: RollOptions & Steering,
	) {
		const report = (progress: Progress) => {
			this.#report(progress);
		};

		this.actor = {cluster, run: maintenance.run, signal: options.signal, report};
		this.timeout = options.timeout ?? defaultTimeout;
		this.#writeLog((folder) => mkdirSync(folder, {recursive: true, mode: 0o700}));
	}

	/** Undefined once the node that was planned has been deleted or replaced. */
	node(name: string): Node | undefined {
		const node = this.cluster.state.get('Node', name);
		return node?.uid === this.maintenance.plan.uids[name] ? node : undefined;
	}

	entry(node: string): Entry | undefined {
		return entryOf(this.node(node), this.actor.run);
	}

	log(node: string | undefined, line: string): void {
		const text = plainLine(line);
		this.#record(node, text);
		this.options.onEvent?.({type: 'log', node, text});
	}

	enter(stage: NodeStep, nodes: readonly string[], reason?: string): void {
		for (const node of nodes) {
			this.stages.set(node, {stage, reason});
			this.#record(node, plainLine(reason ? `${stage}: ${reason}` : stage));
			this.options.onEvent?.({type: 'stage', node, stage});
		}
	}

	/** Waits until `complaint` has nothing to say of a current state. At the timeout, resolves with what it says. */
	async waitOut(complaint: () => string | undefined): Promise<string | undefined> {
		const {cluster, timeout} = this;
		const check = () => (cluster.link.status === 'current' ? complaint() : 'the cluster cannot be reached');
		try {
			await cluster.until(() => check() === undefined, {deadline: cluster.now() + timeout, signal: this.actor.signal});
		} catch (error) {
			if (!(error instanceof StalledError)) {
				throw error;
			}
		}

		const left = check();
		return left && `After ${prettyMilliseconds(timeout)}, ${left}.`;
	}

	#report(progress: Progress): void {
		if (progress.type === 'evicted') {
			this.log(progress.pod.node, `evicted ${progress.pod.key}`);
		} else if (progress.type === 'blocked') {
			this.log(progress.pod.node, `${progress.pod.key} waits: ${progress.reason}`);
		}
	}

	#record(node: string | undefined, text: string): void {
		const line = `${new Date(this.cluster.now()).toISOString()} ${text}\n`;
		// Synchronous, so that the last line before a crash is there.
		this.#writeLog((folder) => {
			appendFileSync(path.join(folder, `${encodeURIComponent(node ?? '_plan')}.log`), line);
		});
	}

	#writeLog(write: (folder: string) => unknown): void {
		const {logFolder} = this.options;
		if (logFolder !== undefined) {
			try {
				write(logFolder);
			} catch (error) {
				throw fileError('write', logFolder, error);
			}
		}
	}
}
