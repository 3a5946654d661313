// What the cluster shows of someone's work. An empty cluster must show nothing.
import {isEqual} from 'es-toolkit';
import {isActive} from '../../api/pods.ts';
import {toApiObject} from '../../api/read/index.ts';
import {isFields} from '../../base/fields.ts';
import {message} from '../../base/message.ts';
import {unmet, type Observation, type Scene} from '../expect/observation.ts';
import {observe} from '../expect/observe.ts';
import type {Claim, NodeClaim, PodClaim} from '../schema/expectation.ts';
import type {Sign} from '../schema/handout.ts';
import {parseObjectName, podsNamed, podTest} from '../targets.ts';

/** Each kind has a watch of its own, so an effect can be heard of just before its cause. */
const watchLag = 1000;

/** Whether `actual` has the fields of `wanted`, and none that is null there. */
function covers(actual: unknown, wanted: unknown): boolean {
	if (wanted === null) {
		return actual === undefined;
	}

	if (Array.isArray(wanted)) {
		return Array.isArray(actual) && wanted.every((item) => actual.some((each) => covers(each, item)));
	}

	return isFields(wanted) && isFields(actual)
		? Object.entries(wanted).every(([key, item]) => covers(actual[key], item))
		: isEqual(actual, wanted);
}

const isAboutPods = (sign: Sign): sign is PodClaim => 'pods' in sign || 'workload' in sign;

export const isAboutNodes = (sign: Sign): sign is NodeClaim => 'node' in sign || 'nodes' in sign;

const podsOf = (claim: PodClaim, {state, namespace}: Scene) =>
	podsNamed(state, claim, namespace).filter((pod) => isActive(pod));

export const wantsMoves = (claim: Claim): boolean =>
	isAboutPods(claim) && (typeof claim.moved === 'number' ? claim.moved : (claim.moved?.min ?? 0)) > 0;

/** "None is on that node" and "none has moved" say nothing until there are pods. */
function isHollow(claim: PodClaim, scene: Scene): boolean {
	const pods = podsOf(claim, scene);
	if ((claim.notOn ?? claim.onlyOn) !== undefined && claim.count !== 0) {
		return !pods.some(({node}) => node);
	}

	const mayHaveNone = claim.count ?? claim.ready ?? claim.terminating ?? claim.reason;
	return pods.length === 0 && mayHaveNone === undefined && !wantsMoves(claim);
}

function observeReplacement({replaced, from, cause}: Extract<Sign, {replaced: string}>, scene: Scene): Observation {
	const isNamed = podTest(scene.state, {pods: replaced}, scene.namespace);
	const {length} = scene.timeline.moves.filter(
		(move) =>
			move.at >= scene.since - watchLag &&
			move.from === from &&
			move.cause === (cause ?? move.cause) &&
			isNamed(move.pod) &&
			(move.replacement?.node ?? from) !== from,
	);
	return {holds: length > 0, saw: message('saw-replaced', length, from)};
}

export function observeSign(sign: Sign, scene: Scene): Observation {
	const {state, namespace} = scene;
	if ('ownNamespace' in sign) {
		const record = state.get('Namespace', namespace);
		const isThere = record !== undefined && record.deletesAt === undefined;
		return {holds: isThere === (sign.ownNamespace === 'created'), saw: message('saw-exists', namespace, isThere)};
	}

	if ('has' in sign) {
		const record = state.find(parseObjectName(sign.object, namespace));
		const holds = record !== undefined && covers(toApiObject(record), sign.has);
		return {
			holds,
			saw: record && !holds ? message('saw-other', sign.object) : message('saw-exists', sign.object, holds),
		};
	}

	if ('replaced' in sign) {
		return observeReplacement(sign, scene);
	}

	return isAboutPods(sign) && isHollow(sign, scene) ? unmet(message('saw-each', [])) : observe(sign, scene);
}

/** Whether a sign that holds shows that something was done. A label that is absent may never have been there. */
export function isEvidence(sign: Sign, scene: Scene): boolean {
	if (isAboutPods(sign)) {
		return podsOf(sign, scene).length > 0;
	}

	if (isAboutNodes(sign)) {
		const {label = '-', taint = '-', cordoned, ready} = sign;
		return !label.endsWith('-') || !taint.endsWith('-') || cordoned === true || ready === false;
	}

	return !('ownNamespace' in sign) || sign.ownNamespace === 'created';
}
