import process from 'node:process';
import {InputError} from '../../base/errors.ts';
import {words} from '../../words/commands/completion.ts';
import {words as usage} from '../../words/commands/usage.ts';
import {defineCommand} from '../command.ts';
import {outputFlags} from '../flags.ts';
import {printJson} from '../output.ts';
import {scripts} from './scripts.ts';

const shells = [...scripts.keys()];

export default defineCommand({
	usage: [`completion ${shells.join('|')}`],
	description: words.completion,
	arguments: [1, 1],
	flags: outputFlags,
	examples: [
		'completion bash > ~/.local/share/bash-completion/completions/kubedrill',
		'completion zsh > ~/.zsh/completions/_kubedrill',
		'completion fish > ~/.config/fish/completions/kubedrill.fish',
	],
	async run({input: [shell = ''], flags}) {
		const script = scripts.get(shell);
		if (!script) {
			throw new InputError(words.unknownShell(shell), usage.useOneOf(shells.join(', ')));
		}

		if (flags.output === 'json') {
			printJson({shell, script});
		} else {
			process.stdout.write(script);
		}

		return 0;
	},
});
