import {words} from '../../words/console/shell.ts';
import {labelListing} from '../tables/nodes.ts';
import {podsOfBudget, podsOfWorkload, podsOnNode} from '../tables/pods.ts';
import {ListView} from '../tables/view.tsx';
import {line} from '../text/line.ts';
import {accent, faint} from '../text/theme.ts';
import {Filter} from './filter.ts';
import type {Session} from './session.ts';

export async function describe(session: Session): Promise<void> {
	const {node, pod, workload, budget} = session.target;
	const record = pod ?? node;
	if (record) {
		const {openDetails} = await import('../details/open.ts');
		await openDetails(session, record);
	} else if (budget) {
		session.open(new ListView(podsOfBudget(budget, session.scene())));
	} else if (workload) {
		session.open(new ListView(podsOfWorkload(workload)));
	}
}

/** A node or a workload opens on its pods, and a pod on its details. On the map, the cursor goes to the node's pods. */
export async function enter(session: Session, key: string): Promise<void> {
	const {node, pod} = session.target;
	if (session.view.choose) {
		await session.view.choose(session.scene(), key);
	} else if (node && !pod) {
		if (session.view !== session.map || !session.map.enterPods(session.scene())) {
			session.open(new ListView(podsOnNode(node.name)));
		}
	} else {
		await describe(session);
	}
}

/** What Escape would do now: the most pressing thing first. */
export function retreat(session: Session): (() => unknown) | undefined {
	const {notices, views, tab, filter, marked, presentation, map} = session;
	const dismiss = (notice = notices.at(-1)) => {
		session.notices = notices.filter((other) => other !== notice);
	};

	const error = notices.findLast(({type}) => type === 'error');
	const steps: Array<[boolean, () => unknown]> = [
		[error !== undefined, dismiss.bind(undefined, error)],
		[views.length > 1, () => views.pop()],
		[session.view === map && map.pod !== undefined, map.leavePods.bind(map)],
		[tab.isLookingBack, tab.returnToPresent.bind(tab)],
		[notices.some(({type}) => type === 'warning'), dismiss],
		[presentation?.isOver ?? false, () => Object.assign(session, {presentation: undefined})],
		[marked.size > 0, marked.clear.bind(marked)],
		[!filter.isEmpty, () => Object.assign(session, {filter: new Filter()})],
		[session.view !== map, session.show.bind(session, map)],
	];
	return steps.find(([isPossible]) => isPossible)?.[1];
}

export async function askFilter(session: Session): Promise<void> {
	const before = session.filter;
	const apply = (text: string) => {
		session.filter = new Filter(text);
	};

	const {title, name, namespace, label} = words.filter;
	const example = (text: string, meaning: string) => line(accent(text), faint(` ${meaning}   `));
	const answer = await session.ask({
		title,
		lines: [line(example('web', name), example('ns:shop', namespace), example('app=web', label))],
		field: {prompt: '/', initial: before.isEmpty ? '' : `${before.text} `, check: apply, onChange: apply},
		choices: [
			{key: 'enter', label: words.keep},
			{key: 'ctrl+u', label: words.clear},
		],
	});
	if (answer === undefined) {
		session.filter = before;
	}
}

export function askGroup(session: Session): void {
	const listing = labelListing(session.cluster.state.nodes(), ({key}) => {
		session.groupBy = key;
		session.show(session.map);
	});
	session.open(new ListView(listing, true));
}

export function toggleMark({marked, target: {node}}: Session): void {
	if (node && !marked.delete(node.name)) {
		marked.add(node.name);
	}
}

export const goBack = (session: Session): unknown => retreat(session)?.();

export function zoom({map}: Session): void {
	map.zoom();
}

/** The latest task that shows, or else the scenario. */
export const cancel = ({tasks, presentation}: Session) => (tasks.latest?.cancel ?? presentation?.stop)?.();

export const stopAfterWave = ({tasks}: Session) => tasks.running.find((task) => task.stopAfterWave)?.stopAfterWave?.();
