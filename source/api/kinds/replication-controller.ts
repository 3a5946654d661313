import {isFields} from '../../base/fields.ts';
import {labels, readSelector, selector} from '../fields/common.ts';
import {converted} from '../fields/declare.ts';
import {count} from '../fields/rules.ts';
import {replicas, status, template, workloadSpec} from '../fields/workload.ts';
import {defineKind} from './define.ts';

/** This one kind's selector is a bare map of labels, but a snapshot writes it as other kinds have it. */
const isBare = (given: unknown) => !(isFields(given) && isFields(given.matchLabels));

const bareSelector = converted(
	(given, isWritten) => (isBare(given) ? labels : selector).rule(given, isWritten),
	(given) => readSelector(isBare(given) ? {matchLabels: given} : given),
);

export default defineKind({
	kind: 'ReplicationController',
	apiVersion: 'v1',
	fields: {spec: workloadSpec({selector: bareSelector, template, replicas, minReadySeconds: count}), status},
});
