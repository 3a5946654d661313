import {sumBy} from 'es-toolkit';
import {isMap, isScalar, isSeq, parseDocument, visit, type YAMLMap, type YAMLSeq} from 'yaml';
import type {Highlight, StepProgress} from '../../scenario/progress.ts';
import {yamlLines} from '../text/draw.ts';
import {line, type Line, type Size} from '../text/line.ts';
import {bold, faint, warn} from '../text/theme.ts';

const indentOf = (row: string) => row.search(/[^\s-]|$/);
const taught = (row: Line) => line(warn('▌'), bold(row));
const rowsOf = (manifest = '') => manifest.trimEnd().split('\n');

/** All of it, with the lesson marked in the margin. */
export const wholeManifest = ({manifest, highlights = []}: StepProgress): Line[] =>
	yamlLines(manifest ?? '').map((row, index) =>
		highlights.some(({from, to}) => index >= from && index < to) ? taught(row) : line(' ', row),
	);

/** The same YAML in fewer lines: each list or list item that is plain and short enough goes on one. */
function compacted(text: string, width: number): string {
	const document = parseDocument(text, {version: '1.1'});
	const isPlain = (node: unknown): boolean =>
		isScalar(node) || (isSeq(node) && node.items.every((item) => isScalar(item)));
	const options = {lineWidth: 0, flowCollectionPadding: false, indentSeq: false};
	const isTooWide = () => rowsOf(document.toString(options)).some((row) => /[\]}]$/.test(row) && row.length > width);
	visit(document, (_, node) => {
		if (
			isSeq(node)
				? isPlain(node)
				: isMap(node) && node !== document.contents && node.items.every(({value}) => isPlain(value))
		) {
			const collection = node as YAMLMap | YAMLSeq;
			collection.flow = true;
			collection.flow = !isTooWide();
		}
	});
	return document.toString(options);
}

/** The rules being taught, each under the name of its object, then the fields that follow the last one. */
export function manifestExcerpt(step: StepProgress, room?: Size): {rules: Line[]; rest: Line[]} {
	const {manifest, highlights = []} = step;
	const last = highlights.at(-1);
	if (!last) {
		return {rules: manifest ? wholeManifest(step) : [], rest: []};
	}

	const rows = rowsOf(manifest);
	const marginOf = ({from}: Highlight) => indentOf(rows[from] ?? '');
	const isTight = room && sumBy(highlights, ({from, to}) => to - from + 1) > room.height;
	const rules = highlights.flatMap((highlight, index) => {
		const {kind, name, from, to} = highlight;
		const isNewObject = highlights[index - 1]?.kind !== kind || highlights[index - 1]?.name !== name;
		const text = rows
			.slice(from, to)
			.map((row) => row.slice(marginOf(highlight)))
			.join('\n');
		return [
			...(isNewObject ? [faint(` kind: ${kind}  # ${name}`)] : []),
			...yamlLines(isTight ? compacted(text, room.width - 1) : text).map((row) => taught(row)),
		];
	});
	const after = rows.slice(last.to);
	const end = after.findIndex((row) => row === '---' || row.search(/\S/) < marginOf(last));
	const rest = after.slice(0, end === -1 ? undefined : end).map((row) => faint(` ${row.slice(marginOf(last))}`));
	return {rules, rest};
}
