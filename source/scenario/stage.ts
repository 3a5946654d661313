import {isFields} from '../base/fields.ts';
import type {Scenario} from './source-file.ts';

/** The nodes of the general demo, which a command may name with `--set`. */
const generalNode = /^worker-[1-6]$/;

/** The built-in cluster that a plain `--demo` stands for, if these scenarios all ask for the same one. */
export function stageOf(scenarios: readonly Scenario[], values: Readonly<Record<string, string>> = {}) {
	const areForLab = scenarios.every(({source: {value}}) => isFields(value) && value.demo === 'lab');
	return areForLab && !Object.values(values).some((value) => generalNode.test(value)) ? 'lab' : undefined;
}
