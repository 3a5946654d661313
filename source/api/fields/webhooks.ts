import {selector} from './common.ts';
import {each, required} from './declare.ts';
import {count, oneOf, text} from './rules.ts';

export const serviceReference = {...each(required(text), 'namespace', 'name'), port: count};

const admissionRule = {...each([text], 'operations', 'apiGroups', 'apiVersions', 'resources'), scope: text};

const admissionSelectors = each(selector, 'namespaceSelector', 'objectSelector');

/** The requests that an admission policy, or its binding, is about. */
export const matchResources = {
	...each([{...admissionRule, resourceNames: [text]}], 'resourceRules', 'excludeResourceRules'),
	...admissionSelectors,
};

/** A URL may hold a token and an expression anything at all, so neither is kept. */
export const webhooks = [
	{
		name: required(text),
		clientConfig: {service: serviceReference},
		failurePolicy: oneOf('Fail', 'Ignore'),
		sideEffects: text,
		rules: [admissionRule],
		...admissionSelectors,
		matchConditions: [{name: text}],
	},
];
