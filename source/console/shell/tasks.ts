import {KubedrillError} from '../../base/errors.ts';
import type {Watched} from '../../forecast/types.ts';
import type {Action} from '../../operations/action.ts';
import {say} from '../../words/say.ts';
import type {Frames} from './frames.ts';
import type {View} from './scene.ts';

export type Task = {
	readonly title: string;
	readonly signal: AbortSignal;
	/** It changes the cluster, so leaving has to wait for it or cancel it. */
	isChange: boolean;
	/** If it is one of the user's own actions. */
	readonly action?: Action;
	readonly cancel: () => void;
	/** Shown beside the title, with a bar if `share` is given. */
	readonly report: (text: string, share?: number) => void;
	/** The same, as a forecast's long jobs report it. */
	readonly onProgress: NonNullable<Watched['onProgress']>;
	/** Set while it waits for the user's key. */
	proceed?: () => void;
	/** Set while a plan runs. */
	stopAfterWave?: () => void;
	/** Set while a cancelled task lets something end: what asking a second time does. */
	insist?: () => unknown;
	/** The nodes that it is draining now. */
	draining?: readonly string[];
	/** Where to watch it. */
	view?: View;
	text: string;
	share?: number;
	/** It has a dialog or a panel of its own for now. */
	isHidden: boolean;
};

type Work<Result> = (task: Task) => Promise<Result>;
type Options = Partial<Pick<Task, 'isChange' | 'action'>> & {readonly onFailure?: (error: unknown) => void};

/** Work that goes on while the keys still answer. */
export class Tasks {
	readonly #running = new Map<Task, Promise<unknown>>();

	constructor(private readonly session: {readonly frames: Frames; fail(error: unknown): void}) {}

	get running(): Task[] {
		return [...this.#running.keys()];
	}

	/** The one that a key would cancel. */
	get latest(): Task | undefined {
		return this.running.findLast(({isHidden, signal, insist}) => !isHidden && (!signal.aborted || insist));
	}

	/** One that changes the cluster, which therefore has to stay on screen. */
	get changing(): Task | undefined {
		return this.running.find(({isChange}) => isChange);
	}

	get waiting(): Task | undefined {
		return this.running.find(({proceed}) => proceed);
	}

	get draining(): string[] {
		return this.running.flatMap(({draining = []}) => draining);
	}

	/** Never rejects. A failure is shown, unless it is only the user's own no or cancellation, and has no result. */
	async start<Result>(title: string, work: Work<Result>, options: Options = {}): Promise<Result | undefined> {
		const {isChange = false, action, onFailure = this.session.fail.bind(this.session)} = options;
		if (!isChange) {
			// The same question asked again makes the first answer useless.
			this.running.find((other) => other.title === title && !other.action && !other.isChange)?.cancel();
		}

		const controller = new AbortController();
		const task: Task = {
			title,
			signal: controller.signal,
			isChange,
			action,
			text: '',
			isHidden: false,
			cancel() {
				task.insist?.();
				controller.abort();
				task.proceed?.();
			},
			onProgress({phase, done, total}) {
				task.report(`${say(phase)} ${done}/${total}`, done / Math.max(1, total));
			},
			report: (text, share) => {
				Object.assign(task, {text, share});
				this.session.frames.soon();
			},
		};
		const done = work(task)
			.catch((error: unknown) => {
				const isCancelled = task.signal.aborted && error instanceof Error && error.name === 'AbortError';
				if (!isCancelled && !(error instanceof KubedrillError && error.code === 'not-confirmed')) {
					onFailure(error);
				}

				return undefined;
			})
			.finally(() => {
				this.#running.delete(task);
				this.session.frames.soon();
			});
		this.#running.set(task, done);
		this.session.frames.soon();
		return done;
	}

	/** The same, but a failure is thrown rather than shown. */
	async attempt<Result>(title: string, work: Work<Result>, options?: Options): Promise<Result | undefined> {
		const failures: unknown[] = [];
		const onFailure = (error: unknown) => {
			failures.push(error);
		};

		const result = await this.start(title, work, {...options, onFailure});
		if (failures.length > 0) {
			throw failures[0];
		}

		return result;
	}

	/** Resolves once those that change the cluster have cleaned up after themselves. */
	async cancelAll(): Promise<void> {
		for (const task of this.running.filter(({signal}) => !signal.aborted)) {
			task.cancel();
		}

		await Promise.all([...this.#running].flatMap(async ([{isChange}, done]) => (isChange ? done : [])));
	}
}
