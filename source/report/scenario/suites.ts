import type {RunReport} from '../../scenario/progress.ts';
import type {TestCase, TestSuite} from '../junit.ts';

/** A case for each step, and one more for a run that went wrong outside its steps, so that CI cannot miss it. */
export function suiteOf({name, result, reason = result, steps}: RunReport): TestSuite {
	const cases = steps.map((step, index): TestCase => ({
		name: `${index + 1}. ${step.title}`,
		result: step.result === 'passed' || step.result === 'failed' ? step.result : 'skipped',
		seconds: step.seconds,
		message: reason,
	}));
	const isAccountedFor = result === 'passed' || cases.some((each) => each.result === 'failed');
	const whole: TestCase = {name: 'The run', result: result === 'skipped' ? 'skipped' : 'failed', message: reason};
	return {name, cases: isAccountedFor ? cases : [...cases, whole]};
}
