import {createHash} from 'node:crypto';

const modulus = 2_147_483_647;

/** Park and Miller's generator, with the draws that a cluster needs. */
export function createRandom(seed) {
	let state = (createHash('sha256').update(String(seed)).digest().readUInt32BE() % (modulus - 1)) + 1;
	const next = () => {
		state = (state * 48_271) % modulus;
		return state / modulus;
	};

	const pick = (choices) => choices[Math.floor(next() * choices.length)];
	const text = (length, alphabet) => Array.from({length}, () => pick(alphabet)).join('');
	const hex = (length) => text(length, '0123456789abcdef');
	return {
		pick,
		hex,
		chance: (probability) => next() < probability,
		suffix: (length) => text(length, 'bcdfghjklmnpqrstvwxz2456789'),
		uid: () => [8, 4, 4, 4, 12].map((length) => hex(length)).join('-'),
	};
}
