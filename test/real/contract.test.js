import {contract} from '../cluster/contract.js';
import {openLive} from '../support/live.js';
import {realTest} from '../support/real-test.js';

for (const [title, check] of contract) {
	realTest(title, async (t, controlPlane) => check(t, await openLive(t, controlPlane)));
}
