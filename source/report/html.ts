import {toHtml} from 'hast-util-to-html';
import {h} from 'hastscript';
import {toHast} from 'mdast-util-to-hast';
import {plainLine} from '../base/text.ts';
import {spokenLanguage} from '../words/language.ts';
import type {Document} from './blocks.ts';
import {treeOf} from './document.ts';

const style = `
:root { --paper: #fff; --ink: #1c2128; --faint: #59636e; --rule: #d5dae0; --shade: #f4f6f8;
	--good: #17753a; --bad: #c4232b; --warning: #9a6200; --drain: #1d5fbf; --work: #a9c6ee; --ready: #c4e3cc; --dip: #e39b0e }
@media screen and (prefers-color-scheme: dark) {
	:root { color-scheme: dark; --paper: #12161c; --ink: #e4e9ef; --faint: #9aa5b1; --rule: #353d47; --shade: #1b212a;
		--good: #4cc26a; --bad: #ff7b72; --warning: #e3b341; --drain: #79b3ff; --work: #2f5385; --ready: #24482f }
}
body { max-width: 62rem; margin: 2rem auto; padding: 0 1.25rem; background: var(--paper); color: var(--ink);
	font: 15px/1.5 system-ui, sans-serif; overflow-wrap: break-word; print-color-adjust: exact }
h1 { font-size: 1.5rem; margin: 0 0 1rem }
h2 { font-size: 1.2rem; margin: 2rem 0 .6rem; padding-bottom: .25rem; border-bottom: 1px solid var(--rule) }
h3 { font-size: 1rem; margin: 1.4rem 0 .4rem }
p, ul { margin: .5rem 0 }
ul { padding-left: 1.3rem }
li, li > p { margin: .25rem 0 }
li[class] { list-style: none }
li strong { float: left; width: 1.3rem; margin-left: -1.4rem; color: var(--mark); text-align: center }
.good { --mark: var(--good) } .bad { --mark: var(--bad) } .warning, .doubt { --mark: var(--warning) }
section[class] { padding: 1rem 1.25rem; border: 1px solid var(--mark); border-left-width: 8px; border-radius: 6px;
	background: color-mix(in srgb, var(--mark) 6%, var(--paper)) }
section[class] > h2 { margin: 0; padding: 0; border: 0; font-size: 1.6rem; line-height: 1.25; color: var(--mark) }
table { width: 100%; margin: .75rem 0; border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums }
th, td { padding: .3rem .6rem; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top }
time { white-space: nowrap }
th { color: var(--faint); font-weight: 600; vertical-align: bottom }
tr[class] { background: color-mix(in srgb, var(--mark) 10%, var(--paper)); box-shadow: inset 3px 0 var(--mark) }
.headline { margin: 1rem 0; background: var(--shade); border-radius: 6px }
.headline th { padding: .7rem 1rem 0; border: 0; font-weight: 400 }
.headline td { padding: 0 1rem .7rem; border: 0; font-size: 1.3rem; font-weight: 600 }
pre { margin: .4rem 0; padding: .5rem .75rem; background: var(--shade); border-radius: 6px; font-size: .85rem; white-space: pre-wrap }
figure { margin: 1rem 0 }
svg { width: 100%; font-size: 12px; fill: var(--ink) }
svg .faint { fill: var(--faint) } svg .title { font-weight: 600 } svg .grid { stroke: var(--rule) }
svg .drain { fill: var(--drain) } svg .work { fill: var(--work) } svg .ready { fill: var(--ready) }
svg .dip { fill: var(--dip) } svg .down { fill: var(--bad) }
@media screen and (max-width: 44rem) {
	table:not(.headline), figure { display: block; overflow-x: auto }
	svg { min-width: 44rem }
	.headline th, .headline td { padding-inline: .4rem; font-size: .85rem }
}
@media print {
	body { max-width: none; margin: 0; font-size: 10pt }
	table, pre { font-size: 8.5pt }
	h2, h3 { break-after: avoid }
	tr, figure, section[class] { break-inside: avoid }
}
`;

/** One page that needs nothing else, and may neither run nor fetch anything. */
export function htmlOf(...documents: Document[]): string {
	const head = h('head', [
		h('meta', {charSet: 'utf-8'}), // eslint-disable-line unicorn/text-encoding-identifier-case
		h('meta', {httpEquiv: 'Content-Security-Policy', content: "default-src 'none'; style-src 'unsafe-inline'"}),
		h('meta', {name: 'viewport', content: 'width=device-width, initial-scale=1'}),
		h('title', plainLine(documents[0]?.[0] ?? 'kubedrill')),
		h('style', style),
	]);
	const page = h('html', {lang: spokenLanguage()}, [head, h('body', toHast(treeOf(documents, {isPage: true})))]);
	return `${toHtml({type: 'root', children: [{type: 'doctype'}, page]}, {characterReferences: {useNamedReferences: true}})}\n`;
}
