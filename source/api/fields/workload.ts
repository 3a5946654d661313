// What the kinds that make pods have in common.
import {prune} from '../read/prune.ts';
import {readTemplate} from '../read/template.ts';
import {conditions, metadata, sharedSelector} from './common.ts';
import {converted, each, Field, fieldOf, needed, required, type Declarations, type ValueOf} from './declare.ts';
import {misplaced, podSpec} from './pod-spec.ts';
import {between, count, countOrPercent, integer, oneOf} from './rules.ts';

/** No cluster holds more pods than this. */
export const replicas = between(0, 150_000);

export const template = converted({metadata, spec: required(podSpec), ...misplaced}, readTemplate);

/** What a controller that keeps its pods running has. */
export const replicated = {minReadySeconds: count, selector: needed(sharedSelector), template: needed(template)};

export const strategy = {
	type: oneOf('RollingUpdate', 'Recreate', 'OnDelete'),
	rollingUpdate: each(countOrPercent, 'maxSurge', 'maxUnavailable'),
};

export const status = {observedGeneration: integer, conditions};

/** A workload's spec. It reads with an empty template if it has none, as a ReplicationController may. */
export function workloadSpec<Of extends Declarations>(declarations: Of) {
	const spec = fieldOf<Declarations>({...declarations, ...misplaced});
	const read = (given: {template?: unknown}) =>
		prune<ValueOf<Of>>({...given, template: given.template ?? {}}, spec.shape);
	return new Field<ValueOf<Of>, 'if-written'>(spec.rule, read, 'if-written');
}
