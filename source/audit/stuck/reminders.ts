import {messageKey, type Sayable} from '../../base/message.ts';

/** How often a wait is shown. */
export const tick = 1000;

/** Most waits are over sooner, and need no explanation. */
export const patience = 3000;
const reminder = 30_000;

/** Picks what is worth a line in a log: a wait's first reason, a new one after `pause`, and the same every 30 s. */
export class Reminders {
	readonly #told = new Map<string, {key: string; at: number}>();

	constructor(private readonly pause = 0) {}

	/** If so, it counts as told. */
	isNews(reason: Sayable, now: number, subject = ''): boolean {
		const [told, key] = [this.#told.get(subject), messageKey(reason)];
		const isNews = !told || now - told.at >= (told.key === key ? reminder : this.pause);
		this.#told.set(subject, isNews ? {key, at: now} : told);
		return isNews;
	}
}
