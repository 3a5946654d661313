import {splitWorkloadId} from '../../api/kinds.ts';
import {traitsOf} from '../../api/owners.ts';
import type {Verdict} from '../../forecast/types.ts';
import {words as keys} from '../../words/console/keys.ts';
import {common} from '../../words/report/common.ts';
import {line, restyled, styled, type Colour, type Line, type Part, type Style} from './line.ts';

const tone =
	(style: Style) =>
	(part: Part): Line =>
		typeof part === 'string' ? styled(part, style) : restyled(part, style);

/**
A terminal's own yellow, green and cyan vanish on white, and its blue on black. These, the workloads' colours and the
faint grey all have a contrast of 4 to 1 on both.
*/
export const shades = {red: 196, green: 28, yellow: 130, blue: 27, magenta: 164, cyan: 31, gray: 243} as const;
export const faintColour = shades.gray;
export const borderColour = 241;

export const selection: Style = {colour: 'cyan', isBold: true, isInverse: true};

export const faint = tone({colour: faintColour});
export const bold = tone({isBold: true});
export const good = tone({colour: 'green'});
export const warn = tone({colour: 'yellow'});
export const bad = tone({colour: 'red'});
export const accent = tone({colour: 'cyan'});
export const heading = tone({colour: 'cyan', isBold: true});

export const badge = (text: string, colour: Colour): Line => styled(` ${text} `, {...selection, colour});
export const keyName = (key: string): string => keys.names.get(key) ?? key;
export const keyHint = (key: string, label: string): Line => line(heading(keyName(key)), ' ', faint(label));
export const command = (text: string): Line => line(faint('$ '), accent(text));

// No pure red or yellow: those mean trouble.
export const palette = [63, 163, 29, 131, 129, 64, 30, 132, 27, 65, 97, 99];
const colours = new Map<string, number>();
const mostColoursKept = 20_000;
let dealt = 0;

/** Colours are dealt in order of appearance, so that a handful of workloads never share one. Node agents are grey. */
function colourOf(workload: string): Colour {
	let colour = colours.get(workload);
	if (colour === undefined) {
		if (colours.size >= mostColoursKept) {
			colours.clear();
		}

		const isAgent = traitsOf(splitWorkloadId(workload)).keeps === 'node';
		colour = isAgent ? faintColour : (palette[dealt++ % palette.length] ?? faintColour);
		colours.set(workload, colour);
	}

	return colour;
}

export const inColourOf = (workload: string, text: string): Line => styled(text, {colour: colourOf(workload)});

export type Mark = {readonly glyph: string; readonly text: string; readonly colour: Colour};

const verdictLooks: Readonly<Record<Verdict, Omit<Mark, 'text'>>> = {
	safe: {glyph: '✓', colour: 'green'},
	unknown: {glyph: '?', colour: 'magenta'},
	degraded: {glyph: '!', colour: 'yellow'},
	blocked: {glyph: '⊘', colour: 'red'},
};

export const verdictMark = (verdict: Verdict): Mark => ({...verdictLooks[verdict], text: common.verdicts[verdict]});
export const markLabel = ({glyph, text, colour}: Mark): Line => styled(`${glyph} ${text}`, {colour});
export const verdictLabel = (verdict: Verdict): Line => markLabel(verdictMark(verdict));

export function loadColour(share: number): Colour {
	if (share >= 0.9) {
		return 'red';
	}

	return share >= 0.75 ? 'yellow' : 'green';
}

export function gauge(share: number, width: number, colour = loadColour(share)): Line {
	const filled = Math.min(width, Math.max(share > 0 ? 1 : 0, Math.round(share * width)));
	return line(styled('█'.repeat(filled), {colour}), styled('░'.repeat(width - filled), {colour: borderColour}));
}

export const percent = (share: number): string => `${Math.round(share * 100)}%`;

/** A block as tall as the share. Never a full one, which would merge with the row above. */
export const level = (share: number): string => '▁▂▃▄▅▆▇'.charAt(Math.min(6, Math.floor(share * 6.5)));

/** `3.0s`, `12s`, `5m 3s`: the tenths stay, so that a column of them lines up. */
export const duration = (milliseconds: number): string =>
	milliseconds < 10_000 ? common.seconds((milliseconds / 1000).toFixed(1)) : common.duration(milliseconds);

export const age = (since: number | undefined, now: number): string =>
	since === undefined ? '' : common.age(Math.max(1000, now - since));

/** `14:03:27`, in the user's time zone. */
export const timeOfDay = (at: number): string => new Date(at).toTimeString().slice(0, 8);
