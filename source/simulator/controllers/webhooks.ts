// Admission webhooks. One that answers is taken to admit what it admitted before; one that cannot follows its policy.
import {splitWorkloadId} from '../../api/kinds.ts';
import {isHealthy} from '../../api/pods.ts';
import {noLabels} from '../../api/read/annotations.ts';
import type {Pod} from '../../api/records.ts';
import {unique} from '../../base/collections.ts';
import {ApiError} from '../../base/errors.ts';
import {message, type Message} from '../../base/message.ts';
import {
	failsClosed,
	hasWebhooks,
	podsBehind,
	readsNamespaceLabels,
	selects,
	selectsNamespace,
	serviceKeyOf,
	webhooksOn,
	type Webhook,
} from '../../state/webhooks.ts';
import {ControllerMemory, hindrances, type Controller, type Request, type World} from '../world.ts';
import {backendOf} from './backends.ts';
import {isDead} from './health.ts';
import {isKnownEvictionWebhook} from './operators.ts';
import {retryRefused} from './refusals.ts';

/** By Service, while it has no ready pod: how that came about, and the workloads that were refused for it. */
const outages = new ControllerMemory<{readonly root: Message; readonly refused: readonly string[]}>();

/** Undefined where that turns on what the model cannot see: an expression, or the labels of a namespace that it lacks. */
function isCalled({state, options}: World, webhook: Webhook, {record, old, subresource}: Request): boolean | undefined {
	// An Eviction or a Binding has no labels of its own.
	const labelSets = subresource ? [noLabels] : [record.labels, (old ?? record).labels];
	if (!labelSets.some((labels) => selects(webhook.objectSelector, labels))) {
		return false;
	}

	const namespace = record.kind === 'Namespace' ? record.name : record.namespace;
	const isUnseen =
		namespace && !state.get('Namespace', namespace) && (options.isPartial || state.gaps.has('Namespace'));
	if (isUnseen && readsNamespaceLabels(webhook)) {
		return undefined;
	}

	const isSelected = !namespace || selectsNamespace(state, webhook, namespace);
	return isSelected && webhook.matchConditions ? undefined : isSelected;
}

/** Gatekeeper hears of everything as shipped, and so may Kyverno, which names evictions only for a policy about them. */
const isPolicyEngine = ({name, rules = []}: Webhook) =>
	name.endsWith('.gatekeeper.sh') ||
	(name.includes('.kyverno.svc') && !rules.some(({resources}) => resources?.includes('pods/eviction')));

function rootOf(world: World, key: string): Message {
	const service = world.state.get('Service', key);
	const isLeaving = (pod: Pod) => pod.deletesAt !== undefined || isDead(world, pod.node);
	const last = service ? podsBehind(world.state, service).filter((pod) => pod.node && isLeaving(pod)) : [];
	const nodes = unique(last.map(({node = ''}) => node)).toSorted();
	return last[0] ? message('backend-held-by', nodes, last[0].workload, last.length) : message('backend-absent', key);
}

function noteHindrances(world: World, name: string, key: string, {record, operation, subresource}: Request): void {
	const own = record.kind === 'Pod' ? [record] : [];
	for (const pod of record.kind === 'Node' ? world.state.podsOn(record.name) : own) {
		const {root, refused} = outages.in(world).get(key) ?? {root: rootOf(world, key), refused: []};
		const creation = world.state.servicesSelecting(pod).some((service) => service.key === key) ? 'own' : 'creation';
		const text = message('webhook-refuses', root, name, subresource ?? (operation === 'CREATE' ? creation : 'change'));
		outages.in(world).write(key, {root, refused: unique([...refused, pod.workload])});
		hindrances.in(world).write(pod.workload, {cause: 'webhook', text});
	}
}

/** For a webhook that fails closed and has no ready pod behind its Service. */
function failCall(world: World, webhook: Webhook, key: string, request: Request): void {
	const {name, clientConfig} = webhook;
	const {record} = request;
	const isMatch = isCalled(world, webhook, request);
	if (isMatch) {
		noteHindrances(world, name, key, request);
		const failure = `no endpoints available for service "${clientConfig?.service?.name}"`;
		throw new ApiError(500, `Internal error occurred: failed calling webhook "${name}": ${failure}`);
	}

	if (isMatch === undefined) {
		const workload = record.kind === 'Pod' ? record.workload : undefined;
		world.doubt({text: message('webhook-may-refuse', name, key, workload ?? record.key), workload});
	}
}

function call(world: World, webhook: Webhook, request: Request): void {
	const {name} = webhook;
	const isKnown = () => isPolicyEngine(webhook) || isKnownEvictionWebhook(world.options.settings, name);
	const mayDeny = request.subresource === 'eviction' && !isKnown();
	const key = serviceKeyOf(webhook) ?? '';
	const backend = mayDeny || failsClosed(webhook) ? backendOf(world, key) : 'up';
	if (backend === 'down') {
		if (failsClosed(webhook)) {
			failCall(world, webhook, key, request);
		}
	} else if ((mayDeny || backend === 'unseen') && isCalled(world, webhook, request) !== false) {
		world.doubt({text: mayDeny ? message('webhook-on-evictions', name) : message('webhook-backend-unseen', name, key)});
	}
}

function endOutage(world: World, key: string): void {
	for (const workload of outages.in(world).write(key, undefined)?.refused ?? []) {
		if (hindrances.in(world).get(workload)?.cause === 'webhook') {
			hindrances.in(world).write(workload, undefined);
		}

		retryRefused(world, splitWorkloadId(workload).namespace);
	}
}

/** Whoever is still refused says so again. */
function endOutages(world: World): void {
	for (const key of outages.in(world).keys()) {
		endOutage(world, key);
	}
}

export const webhookCaller: Controller = {
	admit(world, request) {
		const {operation, record, subresource} = request;
		// Manifests describe a cluster that runs, whichever of them came first.
		if (world.hasResumed && hasWebhooks(world.state)) {
			for (const webhook of webhooksOn(world.state, {operation, kind: record.kind, subresource})) {
				call(world, webhook, request);
			}
		}
	},
	onPod(world, _before, after) {
		if (after && isHealthy(after) && outages.in(world).size > 0) {
			for (const {key} of world.state.servicesSelecting(after)) {
				endOutage(world, key);
			}
		}
	},
	onService: endOutages,
	onNamespace: endOutages,
	onMutatingWebhookConfiguration: endOutages,
	onValidatingWebhookConfiguration: endOutages,
};
