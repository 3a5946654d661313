import stringWidth from 'string-width';

const beyondOneColumn = /[^ -~\u00A0-\u00AC\u00AE-\u017F\u2010-\u2027\u2039\u203A\u2190-\u22FF\u2500-\u25FC✓✕✗]/;

/** Latin text and the console's own glyphs: nothing to strip, and a column each. */
export const isNarrow = (text: string): boolean => !beyondOneColumn.test(text);

/** Splitting text into graphemes would be most of a frame's cost, and is rarely needed. */
export const widthOf = (text: string): number => (isNarrow(text) ? text.length : stringWidth(text));
