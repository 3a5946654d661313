// Where a drill strikes, and the actions that strike its subject alone.
import {countBy, pick, sortBy} from 'es-toolkit';
import {domainOf, isControlPlane} from '../../api/nodes.ts';
import {hasEmptyDirectory, isActive} from '../../api/pods.ts';
import type {Node, Pod} from '../../api/records.ts';
import {parseSelector, requirementsOf} from '../../api/selector.ts';
import {isTolerated} from '../../api/taints.ts';
import {InputError} from '../../base/errors.ts';
import {message} from '../../base/message.ts';
import {plainLine} from '../../base/text.ts';
import type {Action, DrainOptions} from '../../operations/action.ts';
import {nodeNamed} from '../../operations/nodes.ts';
import {fitsNodeAffinity} from '../../placement/node-selector.ts';
import {UnmetNeedError} from '../errors.ts';
import type {InScope} from '../play/run-state.ts';
import type {Choice, Step} from '../schema/step.ts';
import {listOf} from '../variables.ts';
import {revisionLabels} from './fitness.ts';
import {overtime} from './recovery.ts';
import type {Subject} from './subject.ts';

const placedPods = ({pods}: Subject) => pods.filter((pod) => isActive(pod) && pod.node);
const zoneKeyIn = ({bindings, scope}: InScope) => String(bindings.get(scope, 'zoneKey'));

/** The place with the most pods. Among equals, one without the control plane, then the first by name. */
function busiestOf(pods: readonly Pod[], nodes: readonly Node[], placeOf: (node: Node) => string | undefined) {
	const places = new Map(nodes.map((node) => [node.name, placeOf(node) ?? '']));
	const counts = Object.entries(countBy(pods, ({node = ''}) => places.get(node) ?? '')).filter(([place]) => place);
	const vital = new Set(nodes.filter((node) => isControlPlane(node)).map((node) => placeOf(node)));
	const byName = sortBy(counts, [([place]) => place]);
	const ranked = sortBy(byName, [([, count]) => -count, ([place]) => Number(vital.has(place))]);
	return ranked.map(([place]) => place);
}

/** Binds the first variable to the choice, and a second to a pod's node. */
export function pickBusiest(turn: InScope, subject: Subject, {as, busiest = 'node'}: Choice): void {
	const {cluster, bindings, scope} = turn;
	const [variable = '', host] = listOf(as);
	const key = zoneKeyIn(turn);
	const pods = sortBy(placedPods(subject), ['name']);
	const placeOf = (node: Node | undefined) => (busiest === 'zone' ? domainOf(node, key) : node?.name);
	const places = busiestOf(pods, cluster.state.nodes(), placeOf);
	if (places.length === 0) {
		throw new UnmetNeedError(
			busiest === 'zone' ? message('subject-no-zone', subject.id, key) : message('subject-empty', subject.id),
		);
	}

	const ranked = sortBy(pods, [({node = ''}) => places.indexOf(node)]);
	const choices = busiest === 'pod' ? ranked.map((pod) => pod.key) : places;
	const given = String(bindings.given(scope, variable) ?? choices[0]);
	const choice = choices.find((each) => each === given || each.endsWith(`/${given}`));
	if (choice === undefined) {
		throw new InputError(message('subject-not-there', subject.id, plainLine(given), choices));
	}

	if (busiest !== 'pod' && pods.every(({node = ''}) => placeOf(cluster.state.get('Node', node)) === choice)) {
		subject.frailty ??= message(`frail-${busiest}`, choice);
	}

	bindings.bind(scope, variable, choice);
	if (host !== undefined) {
		bindings.bind(scope, host, cluster.state.get('Pod', choice)?.node ?? choice);
	}
}

/** A drain that leaves every other pod where it is, and outlasts the wait for a recovery. */
export function narrowedTo(subject: Subject, {cluster}: InScope, also = ''): DrainOptions {
	const {namespace, spec} = cluster.state.workload(subject.id) ?? {};
	const pods = placedPods(subject);
	// A canary, or a namesake in another namespace, may match its selector too.
	const matchLabels = {...spec?.selector?.matchLabels, ...pick(pods[0]?.labels ?? {}, revisionLabels)};
	const grace = pods[0]?.spec.terminationGracePeriodSeconds ?? 30;
	return {
		namespace,
		podSelector: {
			matchLabels,
			matchExpressions: [...(spec?.selector?.matchExpressions ?? []), ...requirementsOf(parseSelector(also))],
		},
		deleteEmptydirData: pods.some((pod) => hasEmptyDirectory(pod)),
		timeout: subject.thresholds.maxRecovery + overtime + grace * 1000,
	};
}

/** Whether a pod is on the node, or a replacement could come to it. */
const isOpenTo = (node: Node, {spec, node: home}: Pod) =>
	home === node.name ||
	(!node.isCordoned &&
		fitsNodeAffinity(spec, node) &&
		node.taints.every((taint) => taint.effect === 'PreferNoSchedule' || isTolerated(taint, spec.tolerations)));

/** Simulated machines stop. Real ones are closed to replacements, and the subject's pods there are deleted at once. */
export function lossOf(given: NonNullable<Step['lose']>, subject: Subject, turn: InScope): Action {
	const {state} = turn.cluster;
	const key = zoneKeyIn(turn);
	const isZone = typeof given === 'object' && 'zone' in given;
	const nodes = isZone
		? state.nodes().filter((node) => domainOf(node, key) === given.zone)
		: listOf(given).map((name) => nodeNamed(state, name));
	const pods = placedPods(subject);
	if (!nodes.some(({name}) => pods.some(({node}) => node === name))) {
		throw new UnmetNeedError(
			message('subject-not-there', subject.id, isZone ? given.zone : listOf(given).join(','), []),
		);
	}

	if (!turn.isLive) {
		return {type: 'outage', nodes: nodes.map(({name}) => name)};
	}

	const open = nodes.filter((node) => pods.some((pod) => isOpenTo(node, pod))).map(({name}) => name);
	return {type: 'drain', nodes: open, options: {...narrowedTo(subject, turn), disableEviction: true, isParallel: true}};
}
