import test from 'ava';
import {simulate} from '../support/simulated.js';
import {contract} from '../cluster/contract.js';

for (const [title, check] of contract) {
	test(title, async (t) => {
		await check(t, await simulate());
	});
}
