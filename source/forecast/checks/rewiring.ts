// Calls that an edit leaves unanswered though every workload runs on: a selector, a label, a port or a new webhook.
import {keyOf} from '../../api/kinds.ts';
import {isHealthy} from '../../api/pods.ts';
import type {Pod, Service} from '../../api/records.ts';
import {matches} from '../../api/selector.ts';
import {memoize} from '../../base/memo.ts';
import {message, type Message} from '../../base/message.ts';
import {selectorIn} from '../../state/indexes.ts';
import type {ClusterState} from '../../state/state.ts';
import {
	addressOf,
	failsClosed,
	guardsRecovery,
	missingPortOf,
	podsBehind,
	selectsNamespace,
	webhooksIn,
	type Address,
	type Webhook,
} from '../../state/webhooks.ts';
import {healthyIn} from '../../state/workloads.ts';
import type {Cause} from '../causes.ts';
import type {Rehearsal} from '../rehearse.ts';
import {about} from '../touched.ts';
import type {Risk} from '../types.ts';
import {degraded, unknown, type Check} from './check.ts';
import {mayStartPods} from './view.ts';

export const dnsServices = ['kube-system/kube-dns', 'kube-system/coredns', 'openshift-dns/dns-default'];

/** A part of the cluster that depends on a Service. */
type Caller = {
	readonly cause: Cause;
	readonly name: string;
	readonly address: Address;
	readonly effect: Message;
	readonly guardsRecovery?: boolean;
};

function callersIn(state: ClusterState): Caller[] {
	const namespaces = [...state.namespacesWithPods(), ...state.all('Namespace').map(({name}) => name)];
	const isInUse = (webhook: Webhook) =>
		guardsRecovery(state, webhook) ||
		(webhook.rules && namespaces.some((name) => selectsNamespace(state, webhook, name)));
	const webhooks = webhooksIn(state).filter((webhook) => failsClosed(webhook) && isInUse(webhook));
	const callers = [
		...dnsServices.map((name) => {
			const address = state.get('Service', name);
			return {cause: 'cluster-dns' as const, name, address, effect: message('dns-fails')};
		}),
		...state.all('APIService').map(({name, spec}) => {
			const effect = message('api-unavailable', [name]);
			return {cause: 'api-service' as const, name, address: spec.service, effect};
		}),
		...webhooks.map((webhook) => ({
			cause: 'webhook' as const,
			name: webhook.name,
			address: addressOf(webhook),
			effect: message('webhooks-fail', [webhook.name]),
			guardsRecovery: guardsRecovery(state, webhook),
		})),
	];
	return callers.flatMap(({address, ...caller}) => (address ? {...caller, address} : []));
}

const formerCallersIn = memoize(callersIn);

const readyBehind = (state: ClusterState, service: Service | undefined) =>
	service ? podsBehind(state, service).filter((pod) => isHealthy(pod)) : [];

/** A Service that empties because its workloads did is their loss, and is told as that. */
function lostItsWorkloads({base, cluster}: Rehearsal, key: string): boolean {
	const before = base.settled.state;
	const pods = readyBehind(before, before.get('Service', key));
	return pods.length > 0 && pods.every(({workload}) => healthyIn(cluster.state, workload) === 0);
}

/** A label that is in no template, such as a database's role, is put on new pods by something that the model lacks. */
function isLabelledLater(before: ClusterState, service: Service | undefined): boolean {
	const selector = service && selectorIn(service);
	const fromTemplate = ({workload}: Pod) => before.workload(workload)?.spec.template.metadata.labels ?? {};
	return readyBehind(before, service).some((pod) => !matches(selector, fromTemplate(pod)));
}

function brokenCalls(rehearsal: Rehearsal, callers: readonly Caller[]): Array<[key: string, Risk]> {
	const {base, cluster} = rehearsal;
	const old = formerCallersIn(base.alone.state);
	// DNS has no object but its Service, so the Service's deletion would hide it.
	const gone = old.filter(({cause, name}) => cause === 'cluster-dns' && !cluster.state.get('Service', name));
	return [...callers, ...gone].flatMap(({cause, name, address, effect, guardsRecovery}): Array<[string, Risk]> => {
		const key = keyOf(address);
		const backend = cluster.backendOf(address);
		const isAsBad = (other: Caller) =>
			other.name === name && (!guardsRecovery || other.guardsRecovery) && base.alone.backendOf(other.address) !== 'up';
		const awaitsLabel = () =>
			missingPortOf(cluster.state, address) === undefined &&
			isLabelledLater(base.settled.state, cluster.state.get('Service', key));
		if (backend === 'up' || old.some((other) => isAsBad(other)) || lostItsWorkloads(rehearsal, key) || awaitsLabel()) {
			return [];
		}

		const port = missingPortOf(cluster.state, address);
		const root = port === undefined ? message('backend-absent', key) : message('backend-lacks-port', key, port);
		const risk =
			backend === 'down'
				? degraded([cause, message('calls-fail', root, effect)])
				: unknown(['incomplete-view', message('calls-may-fail', key, effect)]);
		return [[key, risk]];
	});
}

/** Whether a Service that had ready pods is cut off from them, for good or until new ones are ready. */
function cutOff(rehearsal: Rehearsal, service: Service, caller: Caller | undefined): Risk[] {
	const {base, cluster, actions} = rehearsal;
	const before = base.settled.state;
	const selector = selectorIn(service);
	const pods = readyBehind(before, before.get('Service', service.key));
	if (!pods[0] || !selector || service.spec.type === 'ExternalName' || lostItsWorkloads(rehearsal, service.key)) {
		return [];
	}

	const isLasting =
		cluster.backendOf(service) === 'down' &&
		base.alone.backendOf(service) === 'up' &&
		!isLabelledLater(before, service);
	// Between two actions, new pods have time to get ready.
	const hasGap = actions.length === 1 && readyBehind(before, service).length === 0;
	const text = message('service-cut-off', service.key, isLasting, caller?.effect ?? message('calls-unanswered'));
	return isLasting || hasGap ? [degraded([caller?.cause ?? 'all-replicas', text], about(pods[0].workload, pods))] : [];
}

const edits = new Set(['apply', 'patch', 'delete']);

export const checkRewiring: Check = (rehearsal, touched) => {
	const {base, cluster, actions} = rehearsal;
	// The answer is unknown as it is, and such an object may well bring the pods that are missed here.
	const isOpaque = actions.some((each) => each.type === 'apply' && each.objects.some((object) => mayStartPods(object)));
	if (isOpaque || !actions.some(({type}) => edits.has(type))) {
		return [];
	}

	const [before, after] = [base.settled.state, cluster.state];
	const callers = callersIn(after);
	const broken = new Map(brokenCalls(rehearsal, callers));
	const pods = touched.flatMap(({workload}) => before.podsOf(workload));
	const keys = new Set(pods.flatMap((pod) => before.servicesSelecting(pod)).map(({key}) => key));
	const services = after
		.all('Service')
		.filter((service) => keys.has(service.key) || service !== before.get('Service', service.key))
		.filter(({key}) => !broken.has(key));
	const callerOf = ({key}: Service) => callers.find(({address}) => keyOf(address) === key);
	return [...broken.values(), ...services.flatMap((service) => cutOff(rehearsal, service, callerOf(service)))];
};
