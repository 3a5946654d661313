// Which admission webhooks a request goes to, and the pods behind them.
import {keyOf, kinds, type Kind} from '../api/kinds.ts';
import type {Labels, Selector} from '../api/objects.ts';
import type {Pod, RecordOf, Service} from '../api/records.ts';
import {matches, requirementsOf} from '../api/selector.ts';
import {memoizePair} from '../base/memo.ts';
import {selectorIn} from './indexes.ts';
import type {ClusterState} from './state.ts';

type Configuration = RecordOf<'MutatingWebhookConfiguration' | 'ValidatingWebhookConfiguration'>;

export type Webhook = NonNullable<Configuration['webhooks']>[number];

export type Verb = {readonly operation: string; readonly kind: Kind; readonly subresource?: string};

const lists = (names: readonly string[] | undefined, name: string) =>
	names?.some((each) => each === '*' || each === name);

/** `*` leaves subresources out, and `pods/*` takes the pod itself too. */
export function covers({rules = []}: Webhook, {operation, kind, subresource = ''}: Verb): boolean {
	const {apiVersion, resource, isNamespaced} = kinds[kind];
	const [version = '', group = ''] = apiVersion.split('/').toReversed();
	const isNamed = (pattern: string) => {
		const [main = '', sub = ''] = pattern.split('/');
		return lists([main], resource) && lists([sub], subresource);
	};

	return rules.some(
		(rule) =>
			lists(rule.operations, operation) &&
			lists(rule.apiGroups, group) &&
			lists(rule.apiVersions, version) &&
			rule.resources?.some((pattern) => isNamed(pattern)) &&
			rule.scope !== (isNamespaced ? 'Cluster' : 'Namespaced'),
	);
}

const tableOf = memoizePair((mutating: readonly Configuration[], validating: readonly Configuration[]) => ({
	all: [...mutating, ...validating].flatMap(({webhooks = []}) => webhooks),
	byVerb: new Map<string, readonly Webhook[]>(),
}));

const tableIn = (state: ClusterState) =>
	tableOf(state.all('MutatingWebhookConfiguration'), state.all('ValidatingWebhookConfiguration'));

export const webhooksIn = (state: ClusterState): readonly Webhook[] => tableIn(state).all;

export const hasWebhooks = (state: ClusterState): boolean =>
	state.count('MutatingWebhookConfiguration') + state.count('ValidatingWebhookConfiguration') > 0;

/** In the order of calling. None has a say about a webhook's configuration, so a broken one can always be removed. */
export function webhooksOn(state: ClusterState, verb: Verb): readonly Webhook[] {
	const {all, byVerb} = tableIn(state);
	const key = `${verb.operation} ${verb.kind} ${verb.subresource}`;
	if (!byVerb.has(key)) {
		byVerb.set(key, verb.kind.endsWith('WebhookConfiguration') ? [] : all.filter((webhook) => covers(webhook, verb)));
	}

	return byVerb.get(key)!;
}

export const failsClosed = ({failurePolicy}: Webhook): boolean => failurePolicy !== 'Ignore';

/** Here a selector that is left out matches everything. */
export const selects = (selector: Selector | undefined, labels: Labels): boolean =>
	!selector || matches(selector, labels);

const nameLabel = 'kubernetes.io/metadata.name';

export const selectsNamespace = (state: ClusterState, {namespaceSelector}: Webhook, name: string): boolean =>
	selects(namespaceSelector, {...state.get('Namespace', name)?.labels, [nameLabel]: name});

export const readsNamespaceLabels = ({namespaceSelector: selector}: Webhook): boolean =>
	selector !== undefined && requirementsOf(selector).some(({key}) => key !== nameLabel);

/** Undefined for one that is called by URL. */
export const serviceKeyOf = ({clientConfig}: Webhook): string | undefined =>
	clientConfig?.service && keyOf(clientConfig.service);

export const podsBehind = (state: ClusterState, service: Service): readonly Pod[] =>
	state.podsMatching(service.namespace, selectorIn(service));
