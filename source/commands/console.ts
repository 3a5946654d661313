import {checkLabelKey} from '../api/labels.ts';
import {InputError} from '../base/errors.ts';
import {Probes} from '../probes/probes.ts';
import {probesBlock} from '../report/probes.ts';
import {words as probeWords} from '../words/report/probes.ts';
import {words} from '../words/commands/console.ts';
import {defineCommand} from './command.ts';
import {hasTerminal, log} from './output.ts';
import {catalogFlags, drainFlags} from './flags.ts';
import {probeFlags, probingFrom, recordProbes} from './probes.ts';
import {openDemo, startCluster, startRecording, whenLoaded} from './source.ts';
import {printStatus, statusFlags} from './status.ts';

const demoNotice = {type: 'warning', text: words.isDemo, hint: words.demoHint} as const;

export default defineCommand({
	usage: [''],
	description: words.console,
	flags: {
		record: {value: 'FILE', description: words.record},
		surge: drainFlags.surge,
		...probeFlags,
		...catalogFlags,
		...statusFlags,
	},
	examples: [
		'',
		'--demo',
		'--context prod --readonly',
		'--twin',
		'-n shop --group-by node.kubernetes.io/instance-type',
	],
	async run({flags, signal}) {
		const groupBy = flags.groupBy === undefined ? undefined : checkLabelKey(flags.groupBy);
		const probing = probingFrom(flags);
		const isStatus = !hasTerminal() || flags.output !== undefined;
		if (isStatus && probing.targets.length > 0) {
			throw new InputError(probeWords.needsConsole, probeWords.useCommand);
		}

		// The lists are on their way before Ink is even read from the disk.
		const named = await startCluster(flags, {pace: 'real', signal});
		const cluster = named ?? (await openDemo('real'));
		const notice = named ? undefined : demoNotice;
		if (isStatus) {
			log(notice ? [notice.text, notice.hint] : []);
			printStatus(await whenLoaded(cluster, signal), flags);
			return 0;
		}

		const recorder = flags.record === undefined ? undefined : await startRecording(cluster, flags.record);
		const probes = new Probes(cluster, {targets: probing.targets});
		try {
			recordProbes(cluster, recorder);
			probes.watch();
			const {openConsole} = await import('../console/index.tsx');
			const drain = {surge: flags.surge};
			const {namespace, scenarios: folder} = flags;
			return await openConsole({cluster, signal, notice, recorder, groupBy, namespace, folder, probing, drain});
		} finally {
			probes.stop();
			log(probesBlock(probes.results));
			recorder?.stop();
		}
	},
});
