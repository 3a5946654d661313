import test from 'ava';
import {simulate} from '../support/simulated.js';
import {drainCases} from './drain-cases.js';
import {journalCases} from './journal-cases.js';

for (const [title, check] of [...drainCases, ...journalCases]) {
	test(title, async (t) => {
		await check(t, await simulate());
	});
}
