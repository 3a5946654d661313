// The state holds no Ingress or custom resource, but a webhook that is down refuses one all the same.
import {pluralOf} from '../../api/kinds/define.ts';
import type {ApiObject} from '../../api/objects.ts';
import {message} from '../../base/message.ts';
import {addressOf, covers, failsClosed, serviceKeyOf, webhooksIn, type Webhook} from '../../state/webhooks.ts';
import {backendOf} from '../controllers/backends.ts';
import {failureOfCall, isCalled} from '../controllers/webhooks.ts';
import type {World} from '../world.ts';

/** Nothing says whether the object exists, nor, if it names no namespace, whether it has one. Undefined if that decides. */
function isCalledAbout(world: World, webhook: Webhook, {apiVersion, kind, metadata}: ApiObject): boolean | undefined {
	const [, group = ''] = apiVersion.split('/').toReversed();
	const namespaces = metadata.namespace ? [metadata.namespace] : ['default', ''];
	const answers = namespaces.flatMap((namespace) => {
		const resource = {group, resource: pluralOf(kind), isNamespaced: namespace !== ''};
		const subject = {namespace, labelSets: [metadata.labels ?? {}]};
		return ['CREATE', 'UPDATE'].map(
			(operation) => covers(webhook, {operation, kind: resource}) && isCalled(world, webhook, subject),
		);
	});
	return new Set(answers).size === 1 ? answers[0] : undefined;
}

export function admitOtherKind(world: World, object: ApiObject): void {
	for (const webhook of webhooksIn(world.state).filter((each) => failsClosed(each))) {
		const isMatch = isCalledAbout(world, webhook, object);
		const backend = isMatch === false ? 'up' : backendOf(world, addressOf(webhook));
		const key = serviceKeyOf(webhook) ?? '';
		if (backend === 'unseen') {
			world.doubt({text: message('webhook-backend-unseen', webhook.name, key)});
		} else if (backend === 'down' && isMatch) {
			throw failureOfCall(world, webhook);
		} else if (backend === 'down') {
			const subject = `${object.kind}/${object.metadata.name ?? ''}`;
			world.doubt({text: message('webhook-may-refuse', webhook.name, key, subject)});
		}
	}
}
