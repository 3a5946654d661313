import {domainOf} from '../../api/nodes.ts';
import {parseLabelEdit} from '../../api/labels.ts';
import {formatTaint, parseTaintEdit} from '../../api/taints.ts';
import {drainOf} from '../../audit/audit.ts';
import {InputError} from '../../base/errors.ts';
import type {Action} from '../../operations/action.ts';
import {refusalsOf} from '../../operations/drain-filters.ts';
import {runsUsing} from '../../operations/journal.ts';
import {surgesOf} from '../../operations/surge/candidates.ts';
import {desiredOf} from '../../state/workloads.ts';
import {words} from '../../words/console/actions.ts';
import {isPoweredOff} from '../looks/node.ts';
import type {Field} from '../shell/dialog.ts';
import type {Session} from '../shell/session.ts';
import {line, type Part} from '../text/line.ts';
import {accent, faint, warn} from '../text/theme.ts';
import {act, type Variant} from './act.ts';

/** The marked nodes, or else the one under the cursor. */
export function chosenNodes({marked, target, cluster}: Session): string[] {
	const nodes = [...marked].filter((name) => cluster.state.get('Node', name)).toSorted();
	return nodes.length > 0 || !target.node ? nodes : [target.node.name];
}

/** Every node in the same groups of the map as the chosen ones. */
export function chosenGroups(session: Session): string[] {
	const {state, groupKey} = session.scene();
	const groupOf = (name: string) => domainOf(state.get('Node', name), groupKey);
	const groups = new Set(chosenNodes(session).map((name) => groupOf(name)));
	return state.nodes().flatMap(({name}) => (groups.has(groupOf(name)) ? name : []));
}

const waivers = [
	{key: 'e', flag: '--delete-emptydir-data', option: 'deleteEmptydirData'},
	{key: 'F', flag: '--force', option: 'force'},
] as const;

const surge = {key: 's', flag: '--surge', option: 'surge'} as const;

/** The flags that would let a drain past the pods that it refuses, or spare their workloads. */
export function drainVariants({cluster}: Session, action: Action): Variant[] {
	if (action.type !== 'drain') {
		return [];
	}

	const refused = refusalsOf(cluster, action);
	const {candidates} = surgesOf(cluster.state, {...action, options: {...action.options, surge: true}});
	const needed = waivers.filter(({flag}) => refused.some((obstacle) => obstacle.flag === flag));
	return [...(candidates.length > 0 && !action.options.surge ? [surge] : []), ...needed].map(({key, flag, option}) => ({
		key,
		label: words.addFlag(flag),
		action: {...action, options: {...action.options, [option]: true}},
	}));
}

export const actOnNodes = async (session: Session, action: Action) =>
	act(session, action, {variants: (each) => drainVariants(session, each)});

export const drain = async (session: Session) =>
	actOnNodes(session, drainOf(chosenNodes(session), session.settings.drain));
export const cordon = async (session: Session) => act(session, {type: 'cordon', nodes: chosenNodes(session)});

export async function uncordon(session: Session): Promise<void> {
	const nodes = chosenNodes(session);
	if (nodes.some((node) => session.tasks.draining.includes(node))) {
		session.tell(words.stillDraining);
		return;
	}

	const others = nodes.filter((name) => {
		const node = session.cluster.state.get('Node', name);
		return node?.isCordoned === true && runsUsing(node).length === 0;
	});
	const lines = () => [others.length > 0 && warn(words.notOurCordon(others))];
	await act(session, {type: 'uncordon', nodes}, {lines});
}

const example = (text: string, meaning: string) => line(accent(text), faint(`  ${meaning}`));

const askEdit = async (session: Session, title: string, lines: Part[], field: Partial<Field>) =>
	session.ask({title, lines, field: {prompt: '>', ...field}, choices: [{key: 'enter', label: words.forecast}]});

export async function askTaint(session: Session, nodes: readonly string[]): Promise<Action | undefined> {
	const present = nodes.flatMap((name) => session.cluster.state.get('Node', name)?.taints ?? []);
	const lines = [
		example('key=value:Effect', words.addsTaint),
		example('key-            ', words.removes),
		present.length > 0 && faint(words.now([...new Set(present.map((taint) => formatTaint(taint)))])),
	];
	const text = await askEdit(session, words.taint(nodes), lines, {check: parseTaintEdit});
	return text === undefined ? undefined : {type: 'taint', nodes, edit: parseTaintEdit(text)};
}

export async function taint(session: Session): Promise<void> {
	const action = await askTaint(session, chosenNodes(session));
	await (action && act(session, action));
}

export async function label(session: Session): Promise<void> {
	const nodes = chosenNodes(session);
	const lines = [example('key=value', words.setsLabel), example('key-     ', words.removes)];
	const text = await askEdit(session, words.label(nodes), lines, {check: parseLabelEdit});
	await (text && act(session, {type: 'label', nodes, edit: parseLabelEdit(text)}));
}

/** Stops the machines or, if they are all stopped, starts them. */
export async function togglePower(session: Session, key: string): Promise<void> {
	const nodes = key === 'O' ? chosenGroups(session) : chosenNodes(session);
	const areOff = session.cluster.state.nodes().every((node) => !nodes.includes(node.name) || isPoweredOff(node));
	const lines = () => [!areOff && faint(words.slowToNotice)];
	await act(session, {type: areOff ? 'recover' : 'outage', nodes}, {lines});
}

export async function evict(session: Session): Promise<void> {
	const {pod} = session.target;
	await (pod && act(session, {type: 'evict', pod: pod.key}));
}

export function checkReplicas(text: string): void {
	if (!/^\d{1,4}$/.test(text)) {
		throw new InputError(words.notReplicas(text), words.replicasRange);
	}
}

export async function scale(session: Session): Promise<void> {
	const {workload = ''} = session.target;
	const lines = [faint(words.now([String(desiredOf(session.cluster.state, workload))]))];
	const text = await askEdit(session, words.scale(workload), lines, {prompt: words.replicas, check: checkReplicas});
	await (text && act(session, {type: 'scale', workload, replicas: Number(text)}));
}
