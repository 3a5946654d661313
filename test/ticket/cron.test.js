import test from 'ava';
import {firingsBetween} from '../../source/ticket/cron.ts';

function firings(schedule, from, to, zone) {
	const times = firingsBetween(Date.parse(`${from}Z`), Date.parse(`${to}Z`))(schedule, zone);
	return times?.map((time) => new Date(time).toISOString().slice(5, 16));
}

// The 1st of January 2030 is a Tuesday.
const week = ['2030-01-01T00:00', '2030-01-07T23:59'];
const days = (schedule) => firings(schedule, ...week).map((time) => Number(time.slice(3, 5)));

test('the day of the month and of the week are alternatives, unless one is a star', (t) => {
	t.deepEqual(days('0 0 2 * fri'), [2, 4]);
	t.deepEqual(days('0 0 * * FRI'), [4]);
	t.deepEqual(days('0 0 ? * 0'), [6]);
	t.deepEqual(days('0 0 */1 * 5'), [4]);
	t.deepEqual(days('0 0 */2 * 5'), [1, 3, 4, 5, 7]);
	t.deepEqual(days('0 0 2 feb *'), []);
});

test('steps and descriptors', (t) => {
	t.deepEqual(firings('5/25 0 1 * *', ...week), ['01-01T00:05', '01-01T00:30', '01-01T00:55']);
	t.deepEqual(days('@weekly'), [6]);
	t.deepEqual(days('@monthly'), [1]);
	t.deepEqual(days('@midnight'), [1, 2, 3, 4, 5, 6, 7]);
	t.deepEqual(firings('@hourly', '2030-01-01T00:00:01', '2030-01-01T02:00'), ['01-01T01:00', '01-01T02:00']);
});

test('a zone comes from the field or from the schedule', (t) => {
	t.deepEqual(firings('0 6 2 * *', ...week, 'Asia/Kathmandu'), ['01-02T00:15']);
	t.deepEqual(firings('CRON_TZ=America/New_York 0 22 2 * *', ...week), ['01-03T03:00']);
});

test('a time that the clocks skip never fires, and one that they repeat fires twice', (t) => {
	t.deepEqual(firings('30 2 * * *', '2030-03-30T12:00', '2030-03-31T12:00', 'Europe/Paris'), []);
	t.deepEqual(firings('30 2 * * *', '2030-10-26T12:00', '2030-10-27T12:00', 'Europe/Paris'), [
		'10-27T00:30',
		'10-27T01:30',
	]);
});

test('what cannot be told is not taken for never', (t) => {
	for (const [schedule, zone] of [['@every 90m'], ['soon'], [''], ['0 0 * * *', 'Mars/Olympus']]) {
		t.is(firings(schedule, ...week, zone), undefined, `for "${schedule}"`);
	}
});
