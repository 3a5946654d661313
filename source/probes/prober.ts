import {Worker} from 'node:worker_threads';
import {memoize} from '../base/memo.ts';
import type {Cluster} from '../cluster/cluster.ts';
import {packageRoot} from '../package-root.ts';
import {interval, Tally, type Answer} from './answer.ts';
import {ProbeLog, type Mark} from './log.ts';
import type {Target} from './target.ts';

type Listener = (answer: Answer) => void;
type Feed = {id: number; url: string; tally: Tally; listeners: Set<Listener>; worker?: Worker; mark?: Mark};

const mostMarks = 2000;
/** A recording that is cut off has its totals up to this long before. */
const markInterval = 10_000;

/** All the asking about one cluster. A console and a run in it that want the same URL share its requests. */
class Prober {
	readonly log = new ProbeLog(mostMarks);
	readonly #feeds = new Map<string, Feed>();
	readonly #watchers = new Set<(mark: Mark) => void>();

	constructor(private readonly cluster: Cluster) {}

	onMark(watcher: (mark: Mark) => void): void {
		this.#watchers.add(watcher);
	}

	/** Asks until the function that it returns is called. Only ever for a live cluster: nothing else has users. */
	listen({href, url}: Target, listener: Listener): () => void {
		const feed: Feed = this.#feeds.get(href) ?? {id: this.#feeds.size, url, tally: new Tally(), listeners: new Set()};
		this.#feeds.set(href, feed);
		feed.listeners.add(listener);
		if (this.cluster.identity.mode === 'live') {
			feed.worker ??= this.#spawn(href, feed);
		} else {
			this.#mark(feed, 'unsent', this.cluster.now());
		}

		return () => {
			if (feed.listeners.delete(listener) && feed.listeners.size === 0 && feed.worker) {
				void feed.worker.removeAllListeners('message').terminate();
				feed.worker = undefined;
				this.#mark(feed, 'ended', (feed.tally.last?.at ?? this.cluster.now()) + interval);
			}
		};
	}

	#spawn(href: string, feed: Feed): Worker {
		const worker = new Worker(new URL('dist/asker.js', packageRoot), {workerData: href, execArgv: []});
		return worker.on('message', (answer: Answer) => {
			const state = answer.fault ?? 'up';
			feed.tally.add(answer);
			if (state !== feed.mark?.state || answer.at - feed.mark.at >= markInterval) {
				this.#mark(feed, state, answer.at);
			}

			for (const listener of feed.listeners) {
				listener(answer);
			}
		});
	}

	#mark(feed: Feed, state: Mark['state'], at: number): void {
		feed.mark = {id: feed.id, url: feed.url, at: Math.min(at, this.cluster.now()), state, ...feed.tally.figures};
		this.log.add(feed.mark);
		for (const watcher of this.#watchers) {
			watcher(feed.mark);
		}
	}
}

export const proberOf = memoize((cluster: Cluster) => new Prober(cluster));
