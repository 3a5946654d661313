export type Task = {
	readonly title: string;
	readonly signal: AbortSignal;
	/** It changes the cluster, so leaving has to wait for it or cancel it. */
	readonly isChange: boolean;
	readonly cancel: () => void;
	/** Shown beside the title, with a bar if `share` is given. */
	readonly report: (text: string, share?: number) => void;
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

	/** Never rejects: a failure goes to `onError`, unless it is only the cancellation. */
	async start(title: string, work: (task: Task) => Promise<void>, {isChange = false} = {}): Promise<void> {
		const controller = new AbortController();
		const task: Task = {
			title,
			signal: controller.signal,
			isChange,
			text: '',
			isHidden: false,
			cancel() {
				controller.abort();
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

	/** Resolves once every task has cleaned up after itself. */
	async cancelAll(): Promise<void> {
		for (const task of this.#running.keys()) {
			task.cancel();
		}

		await Promise.all(this.#running.values());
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
