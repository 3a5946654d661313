import {groupBy} from '../../base/collections.ts';
import type {NodeStep} from '../../maintenance/progress.ts';
import type {BlockedNode, Plan} from '../../plan/plan.ts';
import {downLines, planSummary} from '../../report/plan.ts';
import {words} from '../../words/console/plan.ts';
import {words as rolling} from '../../words/report/plan-run.ts';
import {say} from '../../words/say.ts';
import {fixLines} from '../forecasts/fixes.ts';
import type {Overlay, View} from '../shell/scene.ts';
import type {Session} from '../shell/session.ts';
import {MapListView, type Listing} from '../tables/view.tsx';
import {joined, type Part} from '../text/line.ts';
import {bold, faint, markLabel, verdictLabel, verdictMark, warn, type Mark} from '../text/theme.ts';

/** A wave, counted from 1, or the nodes that one reason keeps out of every wave. */
export type Row = {readonly nodes: readonly string[]; readonly wave?: number; readonly blocked?: BlockedNode};

/** A plan, and how far it has been carried out. */
export type Board = {
	readonly plan: Plan;
	readonly stages: Map<string, NodeStep>;
	/** The latest lines of the roll's log or, at its end, its summary. */
	log: readonly Part[];
	/** What the roll is waiting for now. */
	waits?: readonly string[];
};

const underWay = {glyph: '▼', colour: 'yellow'} as const;
const highlighted = {glyph: '◆', colour: 'cyan'} as const;
const stageLooks: Partial<Record<NodeStep, Omit<Mark, 'text'>>> = {
	waiting: {glyph: '·', colour: 'gray'},
	done: {glyph: '✓', colour: 'green'},
	failed: {glyph: '✕', colour: 'red'},
	skipped: {glyph: '-', colour: 'magenta'},
};

const stageMark = (stage: NodeStep): Mark => ({...(stageLooks[stage] ?? underWay), text: rolling.stages[stage]});

const rowsOf = ({waves, blocked}: Plan): Row[] => [
	...waves.map((nodes, index) => ({nodes, wave: index + 1})),
	...[...groupBy(blocked, ({reason}) => say(reason)).values()].map((same) => ({
		nodes: same.map(({name}) => name),
		blocked: same[0],
	})),
];

/** Each node's stage once it is under way, and its wave until then; the selected wave stands out. */
export function wavesOverlay({plan, stages}: Board, selected: Row | undefined): Overlay {
	const marks = plan.waves.flatMap((nodes, index) =>
		nodes.map((node): [string, Mark] => {
			const stage = stages.get(node) ?? 'waiting';
			const planned = {...(selected?.wave === index + 1 ? highlighted : stageMark(stage)), text: words.wave(index + 1)};
			return [node, stage === 'waiting' ? planned : stageMark(stage)];
		}),
	);
	return {nodes: new Map([...marks, ...plan.blocked.map(({name, verdict}) => [name, verdictMark(verdict)] as const)])};
}

function stateOf({nodes, blocked}: Row, {stages}: Board): Part {
	const present = [...groupBy(nodes, (node) => stages.get(node)).keys()];
	return blocked
		? verdictLabel(blocked.verdict)
		: joined(present.map((stage) => (stage ? markLabel(stageMark(stage)) : verdictLabel('safe'))));
}

function remarks({blocked}: Row, {plan, log, waits = []}: Board): Part[] {
	if (blocked) {
		return ['', ...(blocked.reasons ?? [blocked.reason]).map((reason) => say(reason)), ...fixLines(blocked.fixes)];
	}

	const accepted = plan.accepted.map(({text}) => faint(words.accepted(say(text))));
	return log.length > 0
		? ['', ...waits.map((text) => warn(text)), ...(waits.length > 0 ? log.slice(-2) : log)]
		: ['', ...downLines(plan).map((line) => warn(line)), ...accepted, ...plan.warnings.map((text) => warn(say(text)))];
}

export function wavesView({map}: Session, board: Board, choose?: Listing<Row>['choose']): View {
	const rows = rowsOf(board.plan);
	const summary = planSummary(board.plan);
	const listing: Listing<Row> = {
		name: 'plan',
		title: words.title(summary),
		items: () => rows,
		keyOf: (row) => row,
		empty: summary,
		below: (row) => remarks(row, board),
		target: ({nodes: [name = '']}, {state}) => ({node: state.get('Node', name)}),
		choose,
		columns: [
			[words.columns.wave, ({wave}) => (wave ? bold(String(wave)) : faint(words.none))],
			[words.columns.state, (row) => stateOf(row, board)],
			[words.columns.nodes, ({nodes}) => words.nodes(nodes)],
		],
	};
	return new MapListView(listing, map, (row) => wavesOverlay(board, row));
}
