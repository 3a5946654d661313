import meow from 'meow';
import {writeDump} from '../test/support/large-cluster.js';

const {input, flags, showHelp} = meow(
	`
	Writes a generated cluster as kubectl would dump it.

	Usage
	  $ node scripts/large-cluster.js FILE.json|FILE.yaml [options]

	Options
	  --nodes N    (1000)
	  --pods N     (30 a node)
	  --seed N     (1)
	`,
	{
		importMeta: import.meta,
		description: false,
		allowUnknownFlags: false,
		flags: {nodes: {type: 'number'}, pods: {type: 'number'}, seed: {type: 'number'}},
	},
);

if (input.length !== 1) {
	showHelp();
}

await writeDump(input[0], flags);
