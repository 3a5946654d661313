import {knownOperators} from '../../api/operators.ts';
import type {Controller, Settings} from '../world.ts';

export const operatorController: Controller = {};

/** Whether an operator's file says what this webhook does with an eviction, which is then played out here. */
export const isKnownEvictionWebhook = ({controllers}: Settings, name: string): boolean =>
	controllers.includes(operatorController) &&
	knownOperators().some(({sets}) =>
		sets?.some((rule) => rule.rollsOnEviction?.webhook === name || rule.migratesOnEviction?.webhook === name),
	);
