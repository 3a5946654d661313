import {say} from '../../words/say.ts';
import type {Watched} from '../../forecast/types.ts';
import type {Action} from '../../operations/action.ts';
import type {View} from './navigation.ts';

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
	insist?: () => void;
	/** Where to watch it. */
	view?: View;
	text: string;
	share?: number;
	/** It has a dialog or a panel of its own for now. */
	isHidden: boolean;
};

/** Work that goes on while the keys still answer. */
export class Tasks {
	readonly #running = new Map<Task, Promise<void>>();

	constructor(
		private readonly onChange: () => void,
		private readonly onError: (error: unknown) => void,
	) {}

	get running(): Task[] {
		return [...this.#running.keys()];
	}

	/** The one that a key would cancel. */
	get latest(): Task | undefined {
		return this.running.findLast(({isHidden, signal, insist}) => !isHidden && (!signal.aborted || insist));
	}

	get waiting(): Task | undefined {
		return this.running.find(({proceed}) => proceed);
	}

	/** Holds a task until the user says to go on. The rest of the console stays free meanwhile. */
	async awaitKey(task: Task, text: string): Promise<void> {
		task.signal.throwIfAborted();
		await new Promise<void>((resolve) => {
			task.proceed = resolve;
			task.report(text, task.share);
		});
		task.proceed = undefined;
		task.signal.throwIfAborted();
	}

	/** Never rejects: a failure goes to `onError`, unless it is only the cancellation. */
	async start(
		title: string,
		work: (task: Task) => Promise<void>,
		{isChange = false, action}: Partial<Pick<Task, 'isChange' | 'action'>> = {},
	): Promise<void> {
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
				this.onChange();
			},
		};
		const done = this.#see(task, work);
		this.#running.set(task, done);
		this.onChange();
		await done;
	}

	/** Resolves once those that change the cluster have cleaned up after themselves. */
	async cancelAll(): Promise<void> {
		for (const task of this.running.filter(({signal}) => !signal.aborted)) {
			task.cancel();
		}

		await Promise.all([...this.#running].flatMap(async ([{isChange}, done]) => (isChange ? done : [])));
	}

	async #see(task: Task, work: (task: Task) => Promise<void>): Promise<void> {
		try {
			await work(task);
		} catch (error) {
			if (!(task.signal.aborted && error instanceof Error && error.name === 'AbortError')) {
				this.onError(error);
			}
		}

		this.#running.delete(task);
		this.onChange();
	}
}
