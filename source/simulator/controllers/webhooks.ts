// Admission webhooks. One that answers is taken to admit what it admitted before; one that cannot follows its policy.
import {splitWorkloadId} from '../../api/kinds.ts';
import {isHealthy} from '../../api/pods.ts';
import type {Pod} from '../../api/records.ts';
import {unique} from '../../base/collections.ts';
import {ApiError} from '../../base/errors.ts';
import {message, type Message} from '../../base/message.ts';
import {
	addressOf,
	failsClosed,
	hasWebhooks,
	missingPortOf,
	podsBehind,
	serviceKeyOf,
	webhooksOn,
	type Webhook,
} from '../../state/webhooks.ts';
import {isSelected, subjectOf, type Subject} from '../admission/selection.ts';
import {ControllerMemory, hindrances, taskFor, type Controller, type Request, type World} from '../world.ts';
import {backendOf} from './backends.ts';
import {isDead} from './health.ts';
import {adopt} from './kubelet.ts';
import {isKnownEvictionWebhook} from './operators.ts';
import {retryLater, retryRefused} from './refusals.ts';

/** By Service, while it has no ready pod: how that came about, and the workloads that were refused for it. */
const outages = new ControllerMemory<{readonly root: Message; readonly refused: readonly string[]}>();

/** Undefined where that turns on what the model cannot see: an expression, or the labels of a namespace that it lacks. */
export function isCalled(world: World, webhook: Webhook, subject: Subject): boolean | undefined {
	const isMatch = isSelected(world, webhook, subject);
	return isMatch && webhook.matchConditions ? undefined : isMatch;
}

/** Gatekeeper hears of everything as shipped, and so may Kyverno, which names evictions only for a policy about them. */
const isPolicyEngine = ({name, rules = []}: Webhook) =>
	name.endsWith('.gatekeeper.sh') ||
	(name.includes('.kyverno.svc') && !rules.some(({resources}) => resources?.includes('pods/eviction')));

function rootOf(world: World, webhook: Webhook, key: string): Message {
	const port = missingPortOf(world.state, addressOf(webhook));
	if (port !== undefined) {
		return message('backend-lacks-port', key, port);
	}

	const service = world.state.get('Service', key);
	const isLeaving = (pod: Pod) => pod.deletesAt !== undefined || isDead(world, pod.node);
	const last = service ? podsBehind(world.state, service).filter((pod) => pod.node && isLeaving(pod)) : [];
	const nodes = unique(last.map(({node = ''}) => node)).toSorted();
	return last[0] ? message('backend-held-by', nodes, last[0].workload, last.length) : message('backend-absent', key);
}

function noteHindrances(world: World, webhook: Webhook, key: string, {record, operation, subresource}: Request): void {
	const own = record.kind === 'Pod' ? [record] : [];
	for (const pod of record.kind === 'Node' ? world.state.podsOn(record.name) : own) {
		const {root, refused} = outages.in(world).get(key) ?? {root: rootOf(world, webhook, key), refused: []};
		const creation = world.state.servicesSelecting(pod).some((service) => service.key === key) ? 'own' : 'creation';
		const change = operation === 'DELETE' ? 'deletion' : 'change';
		const what = subresource ?? (operation === 'CREATE' ? creation : change);
		const text = message('webhook-refuses', root, webhook.name, what);
		outages.in(world).write(key, {root, refused: unique([...refused, pod.workload])});
		hindrances.in(world).write(pod.workload, {cause: 'webhook', text});
	}
}

/** What the API server answers when it cannot reach a webhook that fails closed. */
export function failureOfCall({state}: World, webhook: Webhook): ApiError {
	const address = addressOf(webhook);
	const port = missingPortOf(state, address);
	const lack = port === undefined ? 'no endpoints available' : `no service port ${port} found`;
	const failure = `failed calling webhook "${webhook.name}": ${lack} for service "${address?.name}"`;
	return new ApiError(500, `Internal error occurred: ${failure}`);
}

function failCall(world: World, webhook: Webhook, key: string, request: Request): void {
	const {name} = webhook;
	const {record} = request;
	const isMatch = isCalled(world, webhook, subjectOf(request));
	if (isMatch) {
		noteHindrances(world, webhook, key, request);
		throw failureOfCall(world, webhook);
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
	const backend = mayDeny || failsClosed(webhook) ? backendOf(world, addressOf(webhook)) : 'up';
	if (backend === 'down') {
		if (failsClosed(webhook)) {
			failCall(world, webhook, key, request);
		}
	} else if ((mayDeny || backend === 'unseen') && isCalled(world, webhook, subjectOf(request)) !== false) {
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

const retryStart = taskFor('Pod', adopt);

/** Its containers do run, but a pod whose kubelet cannot say so never counts as ready. */
function holdsStart(world: World, pod: Pod): string | undefined {
	if (!hasWebhooks(world.state) || !world.refusalOf({operation: 'UPDATE', record: pod, subresource: 'status'})) {
		return undefined;
	}

	retryLater(world, pod, retryStart);
	return 'ContainerCreating';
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
	holdsStart,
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
