import test from 'ava';
import fc from 'fast-check';
import {tally} from '../../source/base/collections.ts';
import {LongList} from '../../source/state/long-list.ts';

const heapOf = ({value}) => value % 4 || undefined;

test('any version of a long list has the items and counts of a plain one, in whatever order they are read', (t) => {
	const step = fc.record({
		age: fc.constantFrom(0, 0, 0, 1, 5, 30),
		verb: fc.constantFrom('add', 'replace', 'remove', 'list', 'count'),
		value: fc.nat(100),
	});
	fc.assert(
		fc.property(fc.array(step, {minLength: 60, maxLength: 120}), (steps) => {
			const start = [1, 2, 3, 4, 5, 6].map((value) => ({value}));
			const versions = [{long: LongList.of(start), plain: start}];
			const answers = [];
			for (const {age, verb, value} of steps) {
				const {long, plain} = versions.at(-1 - (age % versions.length));
				const place = verb === 'add' || plain.length === 0 ? plain.length : value % plain.length;
				const added = verb === 'remove' && plain.length > 0 ? [] : [{value}];
				if (verb === 'list') {
					answers.push([
						[long.items(), long.size],
						[plain, plain.length],
					]);
				} else if (verb === 'count') {
					const counted = plain.filter((item) => heapOf(item));
					answers.push([Object.fromEntries(long.tally(heapOf)), Object.fromEntries(tally(counted, heapOf))]);
				} else {
					versions.push({long: long.with(plain[place], added[0]), plain: plain.toSpliced(place, 1, ...added)});
				}
			}

			t.deepEqual(
				answers.map(([given]) => given),
				answers.map(([, expected]) => expected),
			);
		}),
	);
});
