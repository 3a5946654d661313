// What a confirmation says of the objects that are about to be written.
import type {ApiObject} from '../../api/objects.ts';
import {lastAppliedAnnotation} from '../../api/read/applied.ts';
import {readAs} from '../../api/read/index.ts';
import type {Budget} from '../../api/records.ts';
import {unique} from '../../base/collections.ts';
import {isFields, type Fields} from '../../base/fields.ts';
import type {Cluster} from '../../cluster/cluster.ts';
import type {Action} from '../../operations/action.ts';
import {differences, editablePartOf, type Difference} from '../../operations/differences.ts';
import {nameOf} from '../../operations/journalled-write.ts';
import {budgetStatusOf} from '../../placement/budgets.ts';
import {words} from '../../words/console/improvise.ts';
import {line, shortened, type Part} from '../text/line.ts';
import {accent, bold, faint, warn} from '../text/theme.ts';

/** More would push the forecast out of sight. */
const mostLines = 4;

/** The screen may be on a projector, and a container's environment or arguments may hold a password. */
const isPrivate = (path: readonly string[]) =>
	/\.(containers|initContainers)\.[^.]+\.(args|command|env\..+\.value)$/.test(path.join('.'));

/** Of a list of variables or containers, the names are enough to see what comes and goes. */
const namesIn = (value: unknown) =>
	Array.isArray(value) && value.every((item) => isFields(item) && 'name' in item)
		? (value as Fields[]).map(({name}) => name)
		: undefined;

function shown(value: unknown, path: readonly string[]): string {
	const isList = ['env', 'containers', 'initContainers'].includes(path.at(-1) ?? '');
	const safe = (isList ? namesIn(value) : undefined) ?? (isPrivate(path) ? '***' : value);
	return value === undefined ? words.absent : shortened(JSON.stringify(safe), 60);
}

const differenceLine = ({path, prior, written}: Difference) =>
	line(
		'  ',
		path.join('.').replace('spec.template.spec.', '…'),
		' ',
		faint(`${shown(prior, path)} → `),
		accent(shown(written, path)),
	);

/** A budget moves no pod, so its forecast alone would say nothing. */
function budgetLines(object: ApiObject, cluster: Cluster): Part[] {
	const {state} = cluster;
	const budget = readAs('PodDisruptionBudget', object) as Budget;
	const pods = state.podsMatching(budget.namespace, budget.spec.selector);
	const {disruptionsAllowed = 0} = budgetStatusOf(state, budget, cluster.now());
	const others = unique(pods.flatMap((pod) => state.budgetsCovering(pod).map(({key}) => key)));
	const overlapping = others.filter((key) => key !== budget.key);
	const effect = words.budgetEffect(pods.length, disruptionsAllowed);
	return [
		disruptionsAllowed > 0 ? effect : warn(pods.length > 0 ? `${effect} ${words.blocksDrains}` : words.coversNothing),
		overlapping.length > 0 && warn(words.overlaps(overlapping)),
	];
}

export function changeLines({objects, originals = []}: Extract<Action, {type: 'apply'}>, cluster: Cluster): Part[] {
	const titleOf = ({kind, metadata}: ApiObject) => nameOf({kind, name: '', ...metadata});
	const described = objects.map((object) => ({
		object,
		original: originals.find((other) => titleOf(other) === titleOf(object)),
	}));
	const lines = described.flatMap(({object, original}) => {
		const changes = original ? differences(editablePartOf(original), object) : [];
		return [
			...(objects.length > 1 || !original
				? [line(bold(titleOf(object)), ' ', original ? words.changes : words.isNew)]
				: []),
			...changes.filter(({path}) => path.at(-1) !== lastAppliedAnnotation).map((change) => differenceLine(change)),
		];
	});
	const isOneWay = originals.some(({kind}) => kind === 'Pod' || kind === 'PersistentVolumeClaim');
	return [
		...lines.slice(0, mostLines),
		lines.length > mostLines && faint(words.more(lines.length - mostLines)),
		...objects.filter(({kind}) => kind === 'PodDisruptionBudget').flatMap((object) => budgetLines(object, cluster)),
		isOneWay && warn(words.mayBeOneWay),
	];
}
