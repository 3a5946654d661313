import {pick, uniq} from 'es-toolkit';
import type {Score} from '../../scenario/progress.ts';
import {breachOf} from '../../scenario/subject/score.ts';
import {words} from '../../words/report/drills.ts';
import {say} from '../../words/say.ts';
import {marks, table, type Block} from '../blocks.ts';
import type {TestCase} from '../junit.ts';

const parameters = {lowestReady: 'minReady', secondsToRecover: 'maxRecovery', secondsDown: 'maxDowntime'} as const;
const resultMarks = {passed: marks.good, failed: marks.bad, skipped: marks.doubt};

/** The figure's name, then what was measured, forecast and allowed. */
function cellsOf({figure, measured, forecast, threshold, desired}: Score) {
	const isCount = figure === 'lowestReady';
	const amount = (value: number) => (isCount ? String(value) : words.time(value * 1000));
	const shown = (value: number | undefined, otherwise: string) =>
		value === undefined ? otherwise : amount(value) + (isCount ? `/${desired}` : '');
	const isProbes = figure === 'secondsDown';
	return [
		words.figures[figure],
		shown(measured, isProbes ? words.notChecked : words.notRecovered),
		shown(forecast, isProbes ? '-' : words.notRecovered),
		`${parameters[figure]} ${amount(threshold)}`,
	] as const;
}

export function scoresTable(scores: readonly Score[] = []): Block {
	const [first = '', other] = uniq(scores.map(({workload}) => workload));
	const rows = scores.map((score) => {
		const [name, ...figures] = cellsOf(score);
		return [`${resultMarks[score.result]} ${other ? `${score.workload} ` : ''}${name}`, ...figures];
	});
	return table([other ? '' : first, ...words.columns], rows);
}

/** For a confirmation, from the rehearsal's scores. */
export const forecastLines = (scores: readonly Score[] = []): string[] =>
	scores
		.filter(({figure}) => figure !== 'secondsDown')
		.map((score) => {
			const [name, measured, , threshold] = cellsOf(score);
			return words.forecast(name, measured, threshold);
		});

export const scoreCases = (scores: readonly Score[] = []): TestCase[] =>
	scores.map((score) => ({
		name: `${score.workload}: ${words.figures[score.figure]}`,
		result: score.result,
		message: score.result === 'failed' ? say(breachOf(score)) : cellsOf(score)[1],
	}));

export const scoreLines = (scores: readonly Score[] = []): string[] =>
	scores.map((score) => words.line(score.workload, cellsOf(score)));

export const scoresJson = (scores: readonly Score[] = []) =>
	scores.map((score) => pick(score, ['workload', 'figure', 'measured', 'forecast', 'threshold', 'result']));
