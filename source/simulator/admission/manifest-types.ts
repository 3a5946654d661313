// Reading forgives `value: 8080` and `replicas: "3"`, and the API server does not.
import {isFields} from '../../base/fields.ts';

/** By the name of a map or list: which of its members have to be text. */
const texts = new Map<string, RegExp>([
	...['labels', 'annotations', 'matchLabels', 'nodeSelector', 'selector', 'data', 'stringData', 'parameters'].map(
		(name) => [name, /^/] as const,
	),
	...['command', 'args'].map((name) => [name, /^/] as const),
	...['env', 'tolerations', 'httpHeaders'].map((name) => [name, /^value$/] as const),
]);

const numbers =
	/^(replicas|(min|max)Replicas|port|(container|host|node)Port|runAs(User|Group)|fsGroup|[a-z]\w+Seconds)$/;

/** Any key may stand in these, and others hold what is not Kubernetes' own. */
const isFreeForm = (name: string) => ['volumeAttributes', 'options', 'fieldsV1', 'status'].includes(name);

/** The fields of a manifest, as it was written, that have the wrong type. */
export function mistypedIn(value: unknown, path = '', name = ''): string[] {
	if (typeof value !== 'object' || value === null || isFreeForm(name)) {
		return [];
	}

	const isList = Array.isArray(value);
	const mustBeText = texts.get(name);
	return Object.entries(value).flatMap(([key, member]: [string, unknown]) => {
		const place = isList ? `${path}[${key}]` : `${path}${path && '.'}${key}`;
		if (mustBeText?.test(key) && (typeof member === 'number' || typeof member === 'boolean')) {
			return [`${place}: Invalid value: must be a string, so it needs quotes`];
		}

		if (!mustBeText && numbers.test(key) && typeof member === 'string' && /^[1-9]\d*$/.test(member)) {
			return [`${place}: Invalid value: must be a number, without quotes`];
		}

		return mistypedIn(member, place, isList && isFields(member) ? name : key);
	});
}
