// Whether the selectors of a webhook or a policy take in a request.
import type {Labels} from '../../api/objects.ts';
import {noLabels} from '../../api/read/annotations.ts';
import {readsNamespaceLabels, selects, selectsNamespace, type Selectors} from '../../state/webhooks.ts';
import type {Request, World} from '../world.ts';

/** What selectors read of a request. It is enough that one set of labels matches. */
export type Subject = {readonly namespace: string; readonly labelSets: readonly Labels[]};

export const subjectOf = ({record, old = record, subresource}: Request): Subject => ({
	namespace: record.kind === 'Namespace' ? record.name : record.namespace,
	// An Eviction or a Binding has no labels of its own.
	labelSets: subresource && subresource !== 'status' ? [noLabels] : [record.labels, old.labels],
});

/** Undefined where that turns on the labels of a namespace that the model lacks. */
export function isSelected({state, options}: World, selectors: Selectors, subject: Subject): boolean | undefined {
	const {namespace, labelSets} = subject;
	if (!labelSets.some((labels) => selects(selectors.objectSelector, labels))) {
		return false;
	}

	const isUnseen =
		namespace && !state.get('Namespace', namespace) && (options.isPartial || state.gaps.has('Namespace'));
	if (isUnseen && readsNamespaceLabels(selectors)) {
		return undefined;
	}

	return !namespace || selectsNamespace(state, selectors, namespace);
}
