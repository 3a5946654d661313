import type {Selector} from '../api/objects.ts';
import type {Pod} from '../api/records.ts';
import {matches, matching} from '../api/selector.ts';
import {memoizePair} from '../base/memo.ts';
import {addTo, LongList, type Classifier} from './long-list.ts';
import type {Bucket} from './record-index.ts';

const classifierWithin = memoizePair(
	(classify: Classifier<Pod, unknown>, selector: Selector) => (pod: Pod) =>
		matches(selector, pod.labels) ? classify(pod) : undefined,
);

/** Counts pods by class. A long list keeps its counts from one change to the next. */
export function tallyIn<Key>(
	bucket: Bucket<Pod>,
	classify: Classifier<Pod, Key>,
	selector?: Selector,
): ReadonlyMap<Key, number> {
	if (bucket instanceof LongList) {
		return bucket.tally(selector ? (classifierWithin(classify, selector) as typeof classify) : classify);
	}

	const counts = new Map<Key, number>();
	for (const pod of selector ? matching(selector, bucket) : bucket) {
		addTo(counts, classify(pod), 1);
	}

	return counts;
}
