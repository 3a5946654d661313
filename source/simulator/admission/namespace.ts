import type {Reference} from '../../api/kinds.ts';
import {forbidden, notFound} from '../api/statuses.ts';
import type {World} from '../world.ts';

/** Nothing is created in a namespace that is missing or going away. A file need not list its namespaces. */
export function checkNamespace({state, options}: World, subject: Reference): void {
	const {namespace: name} = subject;
	if (!name) {
		return;
	}

	const namespace = state.get('Namespace', name);
	if (namespace?.deletesAt !== undefined) {
		const reason = `unable to create new content in namespace ${name} because it is being terminated`;
		throw forbidden(subject, reason, 'NamespaceTerminating');
	}

	const isListComplete = !options.isPartial && !state.gaps.has('Namespace') && state.get('Namespace', 'default');
	if (!namespace && isListComplete) {
		throw notFound({kind: 'Namespace', name});
	}
}
