export type Run = {
	readonly id: string;
	/** `user@host`. */
	readonly owner: string;
	readonly pid: number;
	readonly title: string;
	readonly startedAt: number;
};
