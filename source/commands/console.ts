import {checkLabelKey} from '../api/labels.ts';
import {words} from '../words/commands/console.ts';
import {defineCommand} from './command.ts';
import {hasTerminal, log} from './output.ts';
import {catalogFlags} from './flags.ts';
import {openDemo, startCluster, startRecording, whenLoaded} from './source.ts';
import {printStatus, statusFlags} from './status.ts';

const demoNotice = {type: 'warning', text: words.isDemo, hint: words.demoHint} as const;

export default defineCommand({
	usage: [''],
	description: words.console,
	flags: {record: {value: 'FILE', description: words.record}, ...catalogFlags, ...statusFlags},
	examples: [
		'',
		'--demo',
		'--context prod --readonly',
		'--twin',
		'-n shop --group-by node.kubernetes.io/instance-type',
	],
	async run({flags, signal}) {
		const groupBy = flags.groupBy === undefined ? undefined : checkLabelKey(flags.groupBy);
		// The lists are on their way before Ink is even read from the disk.
		const named = await startCluster(flags, {pace: 'real', signal});
		const cluster = named ?? (await openDemo('real'));
		const notice = named ? undefined : demoNotice;
		if (!hasTerminal() || flags.output !== undefined) {
			log(notice ? [notice.text, notice.hint] : []);
			printStatus(await whenLoaded(cluster, signal), flags);
			return 0;
		}

		const recorder = flags.record === undefined ? undefined : await startRecording(cluster, flags.record);
		try {
			const {openConsole} = await import('../console/index.tsx');
			const {namespace, scenarios: folder} = flags;
			return await openConsole({cluster, signal, notice, recorder, groupBy, namespace, folder});
		} finally {
			recorder?.stop();
		}
	},
});
