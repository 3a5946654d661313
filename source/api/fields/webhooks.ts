import {selector} from './common.ts';
import {each, required} from './declare.ts';
import {oneOf, text} from './rules.ts';

export const serviceReference = each(required(text), 'namespace', 'name');

/** A URL may hold a token and an expression anything at all, so neither is kept. */
export const webhooks = [
	{
		name: required(text),
		clientConfig: {service: serviceReference},
		failurePolicy: oneOf('Fail', 'Ignore'),
		rules: [{...each([text], 'operations', 'apiGroups', 'apiVersions', 'resources'), scope: text}],
		...each(selector, 'namespaceSelector', 'objectSelector'),
		matchConditions: [{name: text}],
	},
];
