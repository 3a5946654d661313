import {quantities} from '../fields/common.ts';
import {each, required} from '../fields/declare.ts';
import {map, quantity, text} from '../fields/rules.ts';
import {defineKind} from './define.ts';

const amounts = each(quantities, 'min', 'max', 'default', 'defaultRequest');

export default defineKind({
	kind: 'LimitRange',
	apiVersion: 'v1',
	fields: {spec: {limits: [{type: required(text), ...amounts, maxLimitRequestRatio: map(quantity)}]}},
});
