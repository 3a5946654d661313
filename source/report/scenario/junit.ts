import type {RunReport} from '../../scenario/progress.ts';
import {words} from '../../words/report/scenario.ts';
import {say} from '../../words/say.ts';
import {junitXml, type TestCase, type TestSuite} from '../junit.ts';
import {probeText} from '../probes.ts';
import {scoreCases, scoreLines} from './scores.ts';
import {uncheckedIn} from './summary.ts';

/** A case for each step, and one more for a run that went wrong outside its steps, so that CI cannot miss it. */
function suiteOf(run: RunReport): TestSuite {
	const {name, result, reason, steps, probes = []} = run;
	const message = say(reason ?? words.results[result]);
	const cases = steps.map((step, index): TestCase => ({
		name: `${index + 1}. ${say(step.title)}`,
		result: step.result === 'passed' || step.result === 'failed' ? step.result : 'skipped',
		seconds: step.seconds,
		message,
	}));
	cases.push(...scoreCases(run.scores));
	const isAccountedFor = result === 'passed' || cases.some((each) => each.result === 'failed');
	const whole: TestCase = {name: words.wholeRun, result: result === 'skipped' ? 'skipped' : 'failed', message};
	const unchecked = uncheckedIn(run).map(({title, saw}): TestCase => ({
		name: say(title),
		result: 'skipped',
		message: say(saw),
	}));
	const output = [...scoreLines(run.scores), ...probes.map((probe) => probeText(probe))];
	return {name, cases: [...cases, ...unchecked, ...(isAccountedFor ? [] : [whole])], output};
}

export const junitReport = (runs: readonly RunReport[]): string => junitXml(runs.map((run) => suiteOf(run)));
