import {createRandom} from '../support/large-cluster/random.js';

/** The seeded generator, with draws for optional fields and lists. */
export function dice(seed) {
	const random = createRandom(seed);
	const between = (least, most) => random.pick(Array.from({length: most - least + 1}, (_, index) => least + index));
	return {
		...random,
		between,
		maybe: (probability, make) => (random.chance(probability) ? make() : undefined),
		several: (least, most, make) => Array.from({length: between(least, most)}, (_, index) => make(index)),
		subset: (items, probability) => items.filter(() => random.chance(probability)),
	};
}
