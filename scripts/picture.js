import {writeFile} from 'node:fs/promises';
import process from 'node:process';
import {parseArgs} from 'node:util';
import {openTerminal} from '../test/support/terminal.js';
import {toSvg} from './picture/svg.js';

const help = `Runs the built console in a terminal, and saves its screen as SVG.

Usage
  $ node scripts/picture.js --out FILE.svg [options and steps] -- [kubedrill's arguments]

Options
  --size 120x36      Columns and rows
  --env NAME=VALUE   The program inherits nothing but PATH; pass KUBECONFIG or NO_COLOR here
  --light            On a white background
  --program PATH     Run this instead of kubedrill

Steps, taken in order
  --wait TEXT        Until the screen shows it
  --press KEYS       Separated by spaces: "j j enter", "escape", "ctrl+c"
  --type TEXT
  --out FILE.svg     Last by default; repeat it among the steps for several pictures`;

const repeated = {type: 'string', multiple: true};
const {values, positionals, tokens} = parseArgs({
	allowPositionals: true,
	tokens: true,
	options: {
		size: {type: 'string', default: '120x36'},
		program: {type: 'string'},
		light: {type: 'boolean'},
		help: {type: 'boolean'},
		...Object.fromEntries(['env', 'wait', 'press', 'type', 'out'].map((name) => [name, repeated])),
	},
});

async function takePictures() {
	const [columns, rows] = values.size.split('x').map(Number);
	const env = Object.fromEntries((values.env ?? []).map((pair) => pair.split(/=(.*)/sv, 2)));
	const terminal = openTerminal(positionals, {columns, rows, env, program: values.program});
	const actions = {
		wait: (text) => terminal.waitFor(text, {timeout: 60_000}),
		press: (keys) => terminal.press(...keys.split(' ')),
		type: (text) => terminal.type(text),
		async out(file) {
			console.log(terminal.screen());
			await writeFile(file, toSvg(terminal, values.light ? 'light' : 'dark'));
		},
	};
	const steps = tokens.filter(({name}) => name in actions);
	if (values.out.length === 1) {
		steps.sort((a, b) => (a.name === 'out') - (b.name === 'out'));
	}

	try {
		await terminal.waitFor(/\S/v);
		for (const {name, value} of steps) {
			await actions[name](value);
		}
	} finally {
		await terminal.close();
	}
}

if (values.help || !values.out) {
	console.log(help);
	process.exitCode = values.help ? 0 : 2;
} else {
	await takePictures();
}
