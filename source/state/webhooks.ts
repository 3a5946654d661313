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

export type Selectors = Pick<Webhook, 'namespaceSelector' | 'objectSelector'>;

export type Verb = {readonly operation: string; readonly kind: Kind; readonly subresource?: string};

/** What rules know of a kind. With no version, any will do. */
type Resource = {
	readonly group: string;
	readonly version?: string;
	readonly resource: string;
	readonly isNamespaced: boolean;
};

const lists = (names: readonly string[] | undefined, name: string) =>
	names?.some((each) => each === '*' || each === name);

function resourceOf(kind: Kind): Resource {
	const {apiVersion, resource, isNamespaced} = kinds[kind];
	const [version = '', group = ''] = apiVersion.split('/').toReversed();
	return {group, version, resource, isNamespaced};
}

/** `*` leaves subresources out, and `pods/*` takes the pod itself too. */
export function covers(
	{rules = []}: Pick<Webhook, 'rules'>,
	{operation, kind, subresource = ''}: Omit<Verb, 'kind'> & {readonly kind: Kind | Resource},
): boolean {
	const {group, version, resource, isNamespaced} = typeof kind === 'string' ? resourceOf(kind) : kind;
	const isNamed = (pattern: string) => {
		const [main = '', sub = ''] = pattern.split('/');
		return lists([main], resource) && lists([sub], subresource);
	};

	return rules.some(
		(rule) =>
			lists(rule.operations, operation) &&
			lists(rule.apiGroups, group) &&
			(version === undefined || lists(rule.apiVersions, version)) &&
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

/** In the order of calling. None has a say in how admission is configured, so a broken one can always be removed. */
export function webhooksOn(state: ClusterState, verb: Verb): readonly Webhook[] {
	const {all, byVerb} = tableIn(state);
	const key = `${verb.operation} ${verb.kind} ${verb.subresource}`;
	if (!byVerb.has(key)) {
		const isExempt = resourceOf(verb.kind).group === 'admissionregistration.k8s.io';
		byVerb.set(key, isExempt ? [] : all.filter((webhook) => covers(webhook, verb)));
	}

	return byVerb.get(key)!;
}

export const failsClosed = ({failurePolicy}: Webhook): boolean => failurePolicy !== 'Ignore';

/** Here a selector that is left out matches everything. */
export const selects = (selector: Selector | undefined, labels: Labels): boolean =>
	!selector || matches(selector, labels);

const nameLabel = 'kubernetes.io/metadata.name';

export const selectsNamespace = (state: ClusterState, {namespaceSelector}: Selectors, name: string): boolean =>
	selects(namespaceSelector, {...state.get('Namespace', name)?.labels, [nameLabel]: name});

export const readsNamespaceLabels = ({namespaceSelector: selector}: Selectors): boolean =>
	selector !== undefined && requirementsOf(selector).some(({key}) => key !== nameLabel);

const podVerbs = [undefined, 'eviction', 'binding', 'status'].map((subresource): Verb => ({
	operation: subresource === 'status' ? 'UPDATE' : 'CREATE',
	kind: 'Pod',
	subresource,
}));

/** A webhook about other kinds, or about namespaces that have no pods, holds up no one's recovery. */
export const guardsRecovery = (state: ClusterState, webhook: Webhook): boolean =>
	covers(webhook, {operation: 'UPDATE', kind: 'Node'}) ||
	(podVerbs.some((verb) => covers(webhook, verb)) &&
		state.namespacesWithPods().some((name) => selectsNamespace(state, webhook, name)));

/** Undefined for one that is called by URL. */
export const serviceKeyOf = ({clientConfig}: Webhook): string | undefined =>
	clientConfig?.service && keyOf(clientConfig.service);

/** With no port, any will do. */
export type Address = {readonly namespace: string; readonly name: string; readonly port?: number};

/** Every webhook states its side effects. One that does not is from a snapshot that kept neither them nor its port. */
export const addressOf = ({clientConfig, sideEffects}: Webhook): Address | undefined =>
	clientConfig?.service && {port: sideEffects ? 443 : undefined, ...clientConfig.service};

/** The port that is called, if its Service lacks it. An older snapshot holds none, and an external name takes any. */
export function missingPortOf(state: ClusterState, address: Address | undefined): number | undefined {
	const spec = address && state.get('Service', keyOf(address))?.spec;
	const isLacked = spec?.type !== 'ExternalName' && spec?.ports?.every(({port}) => port !== address?.port);
	return isLacked ? address?.port : undefined;
}

export const podsBehind = (state: ClusterState, service: Service): readonly Pod[] =>
	state.podsMatching(service.namespace, selectorIn(service));
